import { InputError } from '@mathlens/core/errors';
import { mathSpans, type OperatorTree } from '@mathlens/latex';

/** What a reader found in one stretch of a document. */
export interface Found {
  formulas: string[];
  /** How many opening delimiters were never closed. */
  unclosed: number;
  /** One for each formula, where the document gives the trees itself. */
  gold?: OperatorTree[];
  /** The definitions that the document has made so far. */
  macros?: string;
}

export const nothingFound = (): Found => ({ formulas: [], unclosed: 0 });

/** A sound file of another kind: an error if the user named it, and passed over in a folder. */
export class NotFormulas extends InputError {}

const escapes: Record<string, string> = { lt: '<', gt: '>', amp: '&' };

/**
 * Outside TeX files, people also write `%` for per cent and for a remainder. It begins a comment
 * at the start of a line, and elsewhere if no digit touches it and a line end or a word follows.
 */
const comment =
  /(\\[^])|^[ \t]*%.*|%(?=\n)|(?<!\d)%(?:.{0,999}(?=\n)|(?=.{0,80}?[\s%]\p{L}{2}|\p{L}{2}).*)/gmu;

/** One line, without comments, and without the HTML escapes that web sources leave behind. */
function tidied(latex: string): string {
  if (!/[%&]|[^\S ]| {2}|^ | $/.test(latex)) return latex;
  return (
    latex
      .replace(comment, (_, escape?: string) => escape ?? '')
      .replace(/&(?:amp;)?(lt|gt|amp);/g, (_, name: string) => escapes[name]!)
      .replace(/\s+/g, ' ')
      // Trimming a control space would leave its backslash.
      .replace(/\\[^ ]|\\ (?!$)|(\\ $)/g, (match, last?: string) => (last ? '' : match))
      .trim()
  );
}

/** People put these between dollars too. */
const wrapped = /^\\begin\{(equation\*?|displaymath)\} ?((?:(?!\\end\{\1\}).)*)\\end\{\1\}$/;

function addFormula(found: Found, latex: string): void {
  let formula = tidied(latex);
  if (formula.startsWith('\\begin')) formula = tidied(wrapped.exec(formula)?.[2] ?? formula);
  if (formula) found.formulas.push(formula);
}

/** The first dollar of "costs $5 and $6": an amount, words, and then a dollar that opens too. */
const price =
  /(?<=^|[\s(])\$(?=\d+(?:[.,]\d+)*[,.)]? (?:[\p{L}\d,.;:'?!()-]+ ){0,40}?\p{L}{2,}[,.:]? \(?\$[\w\\])/gu;

/** Adds the formulas that stand between delimiters. Asymptote drawings have dollars of their own. */
export function addProse(found: Found, prose: string): void {
  const text = prose.includes('[/asy]')
    ? prose.replace(/\[asy\](?:(?!\[asy\])[^])*?\[\/asy\]/g, ' ')
    : prose;
  for (const span of mathSpans(text.replace(price, '\\$$'), {
    onUnclosed: () => found.unclosed++,
  })) {
    addFormula(found, span.latex);
  }
}

/** The dollars in `x \text{ if $y$}` lie inside the formula, not around one. */
function hasOuterDelimiter(text: string): boolean {
  let depth = 0;
  for (const [mark] of text.matchAll(/\\[^]|%.*|[{}$]/g)) {
    if (mark === '{') depth++;
    else if (mark === '}') depth--;
    else if (depth <= 0 && (mark === '$' || mark === '\\(' || mark === '\\[')) return true;
  }
  return /^\s*\\begin\{(equation|displaymath|math)\*?\}/.test(text);
}

/** Adds a line or a cell that is meant to be a formula, with or without delimiters. */
export function addCell(found: Found, cell: string): void {
  if (/\$|\\[([]|\\begin/.test(cell) && hasOuterDelimiter(cell)) addProse(found, cell);
  else addFormula(found, cell);
}

export const unclosedReason = 'unclosed-delimiter';

export function noFormulas(name: string, skipped?: string): InputError {
  const mend =
    skipped ??
    'Give one formula a line, a table with a "formula" column, or text with formulas between dollars. If the extension misleads, name the format, as in --as lines.';
  return new InputError(`No formulas were found in ${name}. ${mend}`);
}
