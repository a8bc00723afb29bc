// Finds the formulas in running text.
/** A formula in prose. `start` and `end` take in its delimiters; `latex` is what they enclose. */
export interface MathSpan {
  latex: string;
  start: number;
  end: number;
  /** Where `latex` starts in the prose. */
  latexStart: number;
  display: boolean;
}

export interface MathSpanOptions {
  /** Called for each opening delimiter that has no partner, and is therefore left as prose. */
  onUnclosed?: (position: number, delimiter: string) => void;
  /** Says that the single dollars at two places enclose no formula. The second may then open one. */
  areStray?: (open: number, close: number) => boolean;
  /** Also finds `\\(…\\)` and `\\[…\\]`, as they are written for Markdown's escapes. */
  doubled?: boolean;
  /** Text outside formulas in which no delimiter counts, such as code. It has no groups. */
  literal?: RegExp;
}

const OPENER =
  /\$\$?|\\[([]|\\begin\s*\{((?:equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math|aligned|split|cases|array|[pbBvV]?matrix)\*?)\}|\\[^]/g;
/** `\\[2pt]` ends a line. */
const DOUBLED_OPENER = /\\\\(?:\(|\[(?!-?[\d.]+ ?[a-z]{2}\]))/;
const CLOSERS = new Map([
  ['$', '$'],
  ['$$', '$$'],
  ['\\(', '\\)'],
  ['\\[', '\\]'],
  ['\\\\(', '\\\\)'],
  ['\\\\[', '\\\\]'],
]);
/** Environments that only mark a formula, and are no part of it. */
const WRAPPER = /^(?:equation|displaymath|math)\*?$/;
const BLANK_LINE = /\n[ \t\r]*\n/y;
const TEXT = /\\(?:text[a-z]*|[mhf]box|tag\*?)\s*\{/y;

function startsWith(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** The end of the text whose brace is before `position`, if it comes soon and holds whole formulas. */
function textEnd(prose: string, position: number): number | undefined {
  let dollars = 0;
  for (let index = position, depth = 1; index < Math.min(prose.length, position + 500); index++) {
    const character = prose[index];
    if (character === '\\') index++;
    else if (character === '$') dollars++;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return dollars % 2 === 0 ? index : undefined;
  }
  return undefined;
}

/** Where `closer` stands, or minus the place at which the search for it ended. */
function findCloser(prose: string, from: number, closer: string, opener: string): number {
  let depth = 0;
  for (let index = from; index < prose.length; index++) {
    const character = prose[index];
    if (character === '\n') {
      if (closer === '$' && startsWith(BLANK_LINE, prose, index)) return -index;
    } else if (character === '$' || character === '\\') {
      if (prose.startsWith(closer, index) && depth-- === 0) return index;
      if (character === '$') continue;
      if (opener.startsWith('\\begin') && prose.startsWith(opener, index)) depth++;
      const isText = startsWith(TEXT, prose, index);
      const closingBrace = isText ? textEnd(prose, TEXT.lastIndex) : undefined;
      index = closingBrace ?? index + 1;
    }
  }
  return -prose.length;
}

/**
 * The formulas between `$`, `$$`, `\(…\)` and `\[…\]`, and in bare environments such as `align*`.
 * `\$` is money, and a formula between single dollars ends within its paragraph.
 */
export function mathSpans(prose: string, options: MathSpanOptions = {}): MathSpan[] {
  const spans: MathSpan[] = [];
  // A search that failed is not made again, which keeps the time linear.
  const absentUntil = new Map<string, number>();
  const patterns = [options.literal, options.doubled && DOUBLED_OPENER, OPENER];
  const openers = new RegExp(patterns.flatMap((one) => (one ? one.source : [])).join('|'), 'g');
  for (let match = openers.exec(prose); match; match = openers.exec(prose)) {
    const [opener, environment] = match;
    const start = match.index;
    const closer = environment ? `\\end{${environment}}` : CLOSERS.get(opener);
    if (!closer) continue;
    const inside = start + opener.length;
    const absent = absentUntil.get(closer) ?? 0;
    const close = inside < absent ? -absent : findCloser(prose, inside, closer, opener);
    if (close < 0) {
      absentUntil.set(closer, -close);
      if (!opener.startsWith('\\\\')) options.onUnclosed?.(start, opener);
      continue;
    }
    if (opener === '$' && options.areStray?.(start, close)) continue;
    const end = close + closer.length;
    openers.lastIndex = end;
    const whole = environment !== undefined && !WRAPPER.test(environment);
    const latex = whole ? prose.slice(start, end) : prose.slice(inside, close);
    const display = opener !== '$' && !opener.endsWith('(') && environment !== 'math';
    if (latex.trim())
      spans.push({ latex, start, end, latexStart: whole ? start : inside, display });
  }
  return spans;
}
