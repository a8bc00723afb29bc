import type { Span } from '../formula.ts';

/** A text that remembers, for each of its UTF-16 units, the part of the input that it came from. */
export interface Tracked {
  text: string;
  origins: Span[];
}

export function tracked(text: string): Tracked {
  const origins: Span[] = [];
  for (const { length } of text) {
    const span: Span = [origins.length, origins.length + length];
    for (let unit = 0; unit < length; unit++) origins.push(span);
  }
  return { text, origins };
}

export const sliced = ({ text, origins }: Tracked, start: number, end?: number): Tracked => ({
  text: text.slice(start, end),
  origins: origins.slice(start, end),
});

export const originOf = ({ origins }: Tracked, start: number, end: number): Span => [
  origins[start]![0],
  origins[end - 1]![1],
];

/** What is put in front of a text counts as part of its first character, unless it is a space. */
export function prefixed(prefix: string, input: Tracked): Tracked {
  if (!input.text) return input;
  const [start, end] = input.origins[0]!;
  const origin: Span = [start, prefix === ' ' ? start : end];
  const origins = new Array<Span>(prefix.length).fill(origin).concat(input.origins);
  return { text: prefix + input.text, origins };
}

/** Replaces each match of a global pattern. A replacement comes from the whole of its match. */
export function replaced(input: Tracked, pattern: RegExp, by: (match: string) => string): Tracked {
  const origins: Span[] = [];
  let [text, done] = ['', 0];
  const keep = (end: number): void => {
    text += input.text.slice(done, end);
    while (done < end) origins.push(input.origins[done++]!);
  };
  for (const { 0: match, index } of input.text.matchAll(pattern)) {
    const replacement = by(match);
    if (!match || replacement === match) continue;
    keep(index);
    done += match.length;
    text += replacement;
    while (origins.length < text.length) origins.push(originOf(input, index, done));
  }
  if (done === 0) return input;
  keep(input.text.length);
  return { text, origins };
}
