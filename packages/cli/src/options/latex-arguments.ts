import { InputError } from '@mathlens/core/errors';
import { macrosPreset } from '@mathlens/corpus/formats';
import type { Macros } from '@mathlens/latex';

export type Latex = typeof import('@mathlens/latex');

export async function loadMacros(
  latex: Latex,
  source: string | undefined,
): Promise<Macros | undefined> {
  if (source === undefined) return undefined;
  if (source === macrosPreset) return latex.proofWikiMacros;
  const { readMacrosFile } = await import('@mathlens/corpus');
  return latex.readMacros((await readMacrosFile(source))!);
}

/** The stretch of the formula around `position`, with a caret under it. */
export function pointAt(formula: string, position: number): string {
  const shown = (text: string): string => text.replace(/[\s\p{Cc}]/gu, ' ');
  const before = shown(formula.slice(Math.max(0, position - 50), position));
  return `\n  ${before}${shown(formula.slice(position, position + 25))}\n  ${' '.repeat([...before].length)}^`;
}

/** A formula may start with a minus sign, so a misspelt option arrives among the words. */
export function oneFormula(command: string, words: string[], options: string): void {
  const option = words.find((word) => /^--[a-z][a-z-]{2,}(=|$)/.test(word));
  if (option) throw new InputError(`${command} has no option ${option}. It has ${options}.`);
  if (words.length > 1) {
    throw new InputError(
      `${command} takes one formula and got ${words.length} words. Put it in single quotes.`,
    );
  }
}
