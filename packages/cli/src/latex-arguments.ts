import { InputError } from '@mathlens/core/errors';
import type { Macros } from '@mathlens/latex';

export type Latex = typeof import('@mathlens/latex');

export async function loadMacros(
  latex: Latex,
  source: string | undefined,
): Promise<Macros | undefined> {
  if (source === undefined) return undefined;
  if (source === 'proofwiki') return latex.proofWikiMacros;
  const { readLines } = await import('@mathlens/corpus');
  let text = '';
  for await (const line of readLines(source)) text += `${line}\n`;
  try {
    const macros = latex.readMacros(text);
    if (macros.size > 0) return macros;
  } catch (error) {
    if (!(error instanceof latex.LatexError)) throw error;
    const { length } = text.slice(0, error.position).split('\n');
    throw new InputError(`${source}, line ${length}: ${error.problem}.`);
  }
  throw new InputError(`${source} has no \\newcommand, \\def or \\DeclareMathOperator.`);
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
