// The special pieces that a post-processor puts around one text, or a pair of texts.
import type { SpecialPiece, Step, TemplateItem } from './tokenizer-format.ts';

export interface Frames {
  /** The special pieces before and after one text. */
  single: [before: number[], after: number[]];
  /** The special pieces before, between and after two texts. */
  pair: [before: number[], between: number[], after: number[]];
}

type IdOf = (piece: SpecialPiece) => number;

/** The runs of special pieces around the texts, which must be those named, in this order. */
function templateRuns(step: Step, items: TemplateItem[], texts: string, idOf: IdOf): number[][] {
  const order = items.flatMap(({ Sequence }) => (Sequence ? `$${Sequence.id}` : [])).join(' ');
  if (order !== texts)
    throw new Error(`its TemplateProcessing has "${order}" where only "${texts}" is supported`);
  const runs: number[][] = [[]];
  for (const { SpecialToken } of items) {
    if (!SpecialToken) {
      runs.push([]);
      continue;
    }
    const special = step.special_tokens?.[SpecialToken.id];
    if (!special) throw new Error(`its TemplateProcessing does not define ${SpecialToken.id}`);
    runs.at(-1)!.push(...special.ids.map((id, at) => idOf([special.tokens[at]!, id])));
  }
  return runs;
}

export function framesOf(steps: readonly Step[], idOf: IdOf): Frames {
  // ByteLevel only trims the spaces from offsets, which alignment does for every tokenizer.
  const [step, second] = steps.filter(({ type }) => type !== 'ByteLevel');
  if (!step) return { single: [[], []], pair: [[], [], []] };
  if (second) throw new Error(`its ${second.type} after a ${step.type} is not supported`);
  if (step.type === 'TemplateProcessing') {
    return {
      single: templateRuns(step, step.single!, '$A', idOf) as Frames['single'],
      pair: templateRuns(step, step.pair!, '$A $B', idOf) as Frames['pair'],
    };
  }
  const [cls, sep] = [idOf(step.cls!), idOf(step.sep!)];
  const between = step.type === 'RobertaProcessing' ? [sep, sep] : [sep];
  return { single: [[cls], [sep]], pair: [[cls], between, [sep]] };
}
