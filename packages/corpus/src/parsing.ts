import { InputError } from '@mathlens/core/errors';
import { LatexError, operatorTree, readMacros } from '@mathlens/latex';
import type { Macros, OperatorTree } from '@mathlens/latex';
import { readText } from './documents/text.ts';

/** `documentMacros` holds the definitions of the document that the formula comes from. */
export type Parser = (latex: string, documentMacros?: string) => OperatorTree | LatexError;

/** The text of a macros file, once its definitions have proved sound. */
export async function readMacrosFile(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const text = await readText(path);
  try {
    if (readMacros(text).size > 0) return text;
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    const line = text.slice(0, error.position).split('\n').length;
    throw new InputError(`${path}, line ${line}: ${error.problem}.`);
  }
  throw new InputError(
    `${path} defines no macros. Write them as in \\newcommand{\\R}{\\mathbb{R}}.`,
  );
}

export function parserWith(macrosText: string | undefined): Parser {
  const shared = macrosText === undefined ? undefined : readMacros(macrosText);
  let last: { text?: string; macros?: Macros } = { macros: shared };
  return (latex, text) => {
    try {
      if (text !== last.text) last = { text, macros: text ? readMacros(text, shared) : shared };
      return operatorTree(latex, last);
    } catch (error) {
      if (error instanceof LatexError) return error;
      throw error;
    }
  };
}
