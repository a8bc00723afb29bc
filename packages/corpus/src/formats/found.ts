import { InputError } from '@mathlens/core/errors';
import { limits, mathSpans, type OperatorTree } from '@mathlens/latex';
import { areStray } from './stray-dollars.ts';
import { isProseLine } from './wording.ts';

/** Why something that may be a formula was not read as one. */
export type Omission = 'no-tex' | 'too-long' | 'prose' | 'holds-code' | 'date';

/** What a reader found in one stretch of a document. */
export interface Found {
  formulas: string[];
  /** How many opening delimiters were never closed. */
  unclosed: number;
  /** One for each formula, where the document gives the trees itself. */
  gold?: OperatorTree[];
  /** The definitions that the document has made so far. */
  macros?: string;
  leftOut?: Map<Omission, number>;
  /** The names of the columns or fields, and of a workbook's sheets, that were not read. */
  otherFields?: Set<string>;
  otherSheets?: string[];
  /** What else could not be followed, such as a missing file, each with its place. */
  problems?: string[];
}

export const nothingFound = (): Found => ({ formulas: [], unclosed: 0 });

export function leaveOut(found: Found, reason: Omission, count = 1): void {
  found.leftOut ??= new Map();
  found.leftOut.set(reason, (found.leftOut.get(reason) ?? 0) + count);
}

export function passOver(found: Found, field: string): void {
  if (field) (found.otherFields ??= new Set()).add(field.slice(0, 60));
}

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

/** Not even comments and white space would bring a longer formula within the parser's limit. */
const longestFormula = 4 * limits.length;

export function addFormula(found: Found, latex: string): void {
  if (latex.length > longestFormula) return leaveOut(found, 'too-long');
  let formula = tidied(latex);
  if (formula.startsWith('\\begin')) formula = tidied(wrapped.exec(formula)?.[2] ?? formula);
  if (formula) found.formulas.push(formula);
}

/** Stands where code was taken out of the text, since a formula is not whole without it. */
export const codeMark = '\uE000';

/** Whoever doubles a delimiter's backslash for Markdown escapes these too. */
function unescaped(latex: string): string {
  return latex.replace(/\\(\\)\\(\\)|\\(\\(?=\S)|[_*])/g, '$1$2$3');
}

/**
 * Adds the formulas that stand between delimiters, outside the `literal` text. Asymptote drawings
 * have dollars of their own.
 */
export function addProse(found: Found, prose: string, literal?: RegExp): void {
  if (!/[$\\]/.test(prose)) return;
  const text = prose.includes('[/asy]')
    ? prose.replace(/\[asy\](?:(?!\[asy\])[^])*?\[\/asy\]/g, ' ')
    : prose;
  let lastStray = -1;
  const spans = mathSpans(text, {
    literal,
    doubled: true,
    onUnclosed: () => found.unclosed++,
    areStray: (open, close) => {
      const stray = areStray({
        before: text.slice(Math.max(0, open - 2), open),
        between: text.slice(open + 1, Math.min(close, open + 2000)),
        after: text.slice(close + 1, close + 40),
        followsStray: open === lastStray,
      });
      if (stray) lastStray = close;
      return stray;
    },
  });
  for (const { latex, start } of spans) {
    if (latex.includes(codeMark)) leaveOut(found, 'holds-code');
    else addFormula(found, text.startsWith('\\\\', start) ? unescaped(latex) : latex);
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

/** Adds what is thought to be a formula, unless its words show that it is prose. */
export function addLine(found: Found, line: string): void {
  if (!/\$|\\[([]/.test(line) && isProseLine(line)) leaveOut(found, 'prose');
  else addCell(found, line);
}

export const unclosedReason = 'unclosed-delimiter';

export function noFormulas(name: string, skipped?: string): InputError {
  const mend =
    skipped ??
    'Give one formula a line, a table with a "formula" column, or text with formulas between dollars. If the extension misleads, name the format, as in --as lines.';
  return new InputError(`No formulas were found in ${name}. ${mend}`);
}
