// The patterns of `Split` and `Replace`, which Python reads with Oniguruma.
import { errorMessage } from '@mathlens/core/errors';
import { toRegExp } from 'oniguruma-to-es';
import type { Step } from './tokenizer-format.ts';

export const literalPattern = (text: string): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gu');

export function patternOf({ type, pattern }: Step): RegExp {
  const { Regex: source, String: literal } = pattern!;
  if (source === undefined) return literalPattern(literal!);
  try {
    return toRegExp(source, { global: true });
  } catch (error) {
    throw new Error(
      `the pattern ${source} of its ${type} is not supported (${errorMessage(error)})`,
      { cause: error },
    );
  }
}
