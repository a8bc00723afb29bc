// What says nothing of a statement's subject.
import { singular } from './reading.ts';

const words = new Set(
  `about above according actually additionally after again all along already also always among and
  another any anything arbitrary are assertion assume assumed assumption before being below between
  both but call called can cannot case certain chapter choose claim clearly conclusion condition
  consequently consider consist consisting conversely corollary could define defined definition
  denote denoted described did discussed does each either else equation equivalent equivalently etc
  even ever every exactly example exist fact far few first fix follow following follows for form
  from further furthermore get give given had has have having hence her here him his hold how however
  hypothesis iff iii implied implies imply indeed into its itself just known latter lemma let
  like made make many may mean might more moreover most much must namely necessarily need neither
  nor not notation note now obtain off often once one only other otherwise our out over own part
  particular per precisely previous proof property proposition prove provided recall referred
  remark resp respect respectively result said same satisfied satisfy satisfying say second
  section see shall she should show similarly since situation some statement still such suppose
  take than that the their them then theorem there therefore these they this those though three
  through thus too two under unless until upon use used using usual very via want was way well were
  what whatever when whenever where whereas whether which while who whose why will with within
  without word would write written yet you your`.split(/\s+/),
);

export const isFillerWord = (word: string): boolean =>
  word.length < 3 || /^\d+$/.test(word) || words.has(word) || words.has(singular(word));

/** Signs that every field uses. */
export const commonSign =
  /^(?:[=<>+\-/*]|:=|\\(?:in|notin|to|mapsto|le|ge|ne|subset|subseteq|supset|supseteq|times|cdot|circ|frac|mid|colon|forall|exists|implies|iff|land|lor|(?:long)?rightarrow|longmapsto|infty|bullet|prime|ast|star))$/;

export const dots = /^\\(?:[lcvd]?dots[bcimo]?)$/;

/** Brackets, and the commands that lay out a formula or a diagram. */
export const scaffolding =
  /^\\(?:(?:begin|end)\{.*|[lr](?:angle|[vV]ert)|[vV]ert|left|right|ar|xymatrix|q?quad|substack|[cC]?ref|math[a-z]+|text[a-z]*)$/;
