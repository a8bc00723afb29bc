// Finds the ends of groups and arguments in LaTeX source, which an excerpt may have cut short.

/** The position after the `close` that matches the bracket at `start`, or −1. Braces hide brackets. */
export function afterGroup(text: string, start: number, close: string = '}'): number {
  let depth = 0;
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (depth === 0 && text[at] === close) return at + 1;
    else if (text[at] === '{') depth++;
    else if (text[at] === '}') depth--;
  }
  return -1;
}

export interface Argument {
  value: string;
  end: number;
}

const token = /\s*(\\[a-zA-Z@]+|\\?[^])?/uy;

/** The group or the token at `start`. A group that is not closed runs to the end. */
export function argumentAt(text: string, start: number): Argument {
  token.lastIndex = start;
  const value = token.exec(text)![1] ?? '';
  const inside = token.lastIndex;
  if (value !== '{') return { value, end: inside };
  const end = afterGroup(text, inside - 1);
  return end < 0
    ? { value: text.slice(inside), end: text.length }
    : { value: text.slice(inside, end - 1), end };
}

/** The argument in square brackets at `start`, if there is one. */
export function optionAt(text: string, start: number): Argument | undefined {
  const open = start + /^ */.exec(text.slice(start, start + 20))![0].length;
  const end = text[open] === '[' ? afterGroup(text, open, ']') : -1;
  return end < 0 ? undefined : { value: text.slice(open + 1, end - 1), end };
}

/** Splits at each `separator` that stands in no group and in no environment. */
export function splitOutside(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [depth, done] = [0, 0];
  const marks = new RegExp(`(${separator.source})|\\\\(?:begin|end)\\b|\\\\[^]|[{}]`, 'g');
  for (const { 0: mark, 1: found, index } of text.matchAll(marks)) {
    if (mark === '{' || mark === '\\begin') depth++;
    else if (mark === '}' || mark === '\\end') depth--;
    else if (found && depth === 0) {
      parts.push(text.slice(done, index));
      done = index + mark.length;
    }
  }
  return [...parts, text.slice(done)];
}
