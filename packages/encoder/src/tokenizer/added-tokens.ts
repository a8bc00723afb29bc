import type { Span } from '../formula.ts';
import type { AddedToken } from './tokenizer-format.ts';
import { originOf, sliced, type Tracked } from './tracked.ts';

/** A piece of the model's vocabulary, and where it lies in the input. */
export interface Piece {
  id: number;
  span: Span;
}

const wordEnd = /[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]$/u;
const wordStart = /^[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]/u;
const space = /\p{White_Space}/u;

/**
 * Cuts the added tokens out of a text: the leftmost first, and the longest of those that begin at
 * one place. The time that it takes does not grow with their number. With
 * `splitSpecial`, special tokens are left in the text.
 */
export function addedTokenSplitter(
  tokens: readonly AddedToken[],
  splitSpecial = false,
): (input: Tracked) => (Piece | Tracked)[] {
  const byContent = new Map<string, AddedToken>();
  const lengthsByInitial = new Map<string, number[]>();
  for (const token of tokens) {
    const { content } = token;
    if (!content || byContent.has(content)) continue;
    byContent.set(content, token);
    const lengths = lengthsByInitial.get(content[0]!) ?? [];
    if (lengths.includes(content.length)) continue;
    lengthsByInitial.set(
      content[0]!,
      [...lengths, content.length].sort((a, b) => b - a),
    );
  }
  function longestAt(text: string, at: number): AddedToken | undefined {
    for (const length of lengthsByInitial.get(text[at]!) ?? []) {
      const token = byContent.get(text.slice(at, at + length));
      if (token) return token;
    }
    return undefined;
  }

  return (input) => {
    const { text } = input;
    const parts: (Piece | Tracked)[] = [];
    let done = 0;
    for (let at = 0; at < text.length;) {
      const [start, token] = [at, longestAt(text, at)];
      at += token?.content.length ?? 1;
      if (!token || (splitSpecial && token.special)) continue;
      const inWord = (): boolean =>
        wordEnd.test(text.slice(0, start)) || wordStart.test(text.slice(at));
      if (token.single_word && inWord()) continue;
      let [first, end] = [start, at];
      while (token.lstrip && first > done && space.test(text[first - 1]!)) first--;
      while (token.rstrip && space.test(text[end] ?? '')) end++;
      if (first > done) parts.push(sliced(input, done, first));
      parts.push({ id: token.id, span: originOf(input, first, end) });
      done = end;
    }
    if (done < text.length) parts.push(done ? sliced(input, done) : input);
    return parts;
  };
}
