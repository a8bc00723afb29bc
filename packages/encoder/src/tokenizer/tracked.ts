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

/** A text with one character for each of its bytes, as `spell` writes them. */
export function bytewise({ text, origins }: Tracked, spell: (text: string) => string): Tracked {
  const spelled = spell(text);
  if (spelled.length === text.length) return { text: spelled, origins };
  const byteOrigins = [...text.matchAll(/./gsu)].flatMap(({ 0: character, index }) =>
    new Array<Span>(Buffer.byteLength(character)).fill(origins[index]!),
  );
  return { text: spelled, origins: byteOrigins };
}

/** The matches of a global pattern. As in Python, none is empty where the last one ends. */
export function matchesOf(pattern: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  // `matchAll` would copy the pattern for each text.
  for (let match; text && (match = pattern.exec(text));) {
    const [start, end] = [match.index, match.index + match[0].length];
    // V8 also finds empty matches between the two halves of a character.
    const halves = start === end && text.codePointAt(start - 1)! > 0xffff;
    if (start < end || (!halves && start !== spans.at(-1)?.[1])) spans.push([start, end]);
    if (start === end) pattern.lastIndex = end + (text.codePointAt(end)! > 0xffff ? 2 : 1);
  }
  return spans;
}

/**
 * Replaces each match of a global pattern. A replacement comes from the whole of its match, or
 * where that is empty, from the character before it.
 */
export function replaced(input: Tracked, pattern: RegExp, by: (match: string) => string): Tracked {
  const origins: Span[] = [];
  let [text, done] = ['', 0];
  const keep = (end: number): void => {
    text += input.text.slice(done, end);
    while (done < end) origins.push(input.origins[done++]!);
  };
  for (const [start, end] of matchesOf(pattern, input.text)) {
    const match = input.text.slice(start, end);
    const replacement = by(match);
    if (replacement === match) continue;
    keep(start);
    done = end;
    text += replacement;
    const first = input.origins[0]![0];
    const origin: Span = match
      ? originOf(input, start, end)
      : (input.origins[start - 1] ?? [first, first]);
    while (origins.length < text.length) origins.push(origin);
  }
  if (done === 0 && !text) return input;
  keep(input.text.length);
  return { text, origins };
}
