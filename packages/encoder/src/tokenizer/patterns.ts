// The patterns of `Split` and `Replace`, which Python reads with Oniguruma.
import { errorMessage } from '@mathlens/core/errors';
import { toRegExp } from 'oniguruma-to-es';
import type { Step } from './tokenizer-format.ts';

export const literalPattern = (text: string): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gu');

const wordCharacter = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}`;
/** Outside a class, Oniguruma also takes the superscripts and fractions of Latin-1. */
const word = `[${wordCharacter}²³¹¼½¾]`;
const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
const insideClass = new Map([
  ['\\w', `[${wordCharacter}]`],
  ['\\W', `[^${wordCharacter}]`],
]);
const outsideClass = new Map([
  ['\\w', word],
  ['\\W', `[^${word}]`],
  ['\\b', `(?:${boundary})`],
  ['\\B', `(?!${boundary})`],
]);

/** Spells out what a word is made of. The translator would take every numeral, as in x₁. */
function withExactWords(source: string): string {
  let depth = 0;
  return source.replace(/\\.|\[\^?\]?|\]/gsu, (part) => {
    if (part.startsWith('[')) depth++;
    else if (part === ']' && depth > 0) depth--;
    return (depth > 0 ? insideClass : outsideClass).get(part) ?? part;
  });
}

export function patternOf({ type, pattern }: Step): RegExp {
  const { Regex: source, String: literal } = pattern!;
  if (source === undefined) return literalPattern(literal!);
  try {
    return toRegExp(withExactWords(source), { global: true });
  } catch (error) {
    throw new Error(
      `the pattern ${source} of its ${type} is not supported (${errorMessage(error)})`,
      { cause: error },
    );
  }
}
