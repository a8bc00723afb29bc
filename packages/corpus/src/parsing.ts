import { InputError } from '@mathlens/core/errors';
import {
  expandMacros,
  LatexError,
  operatorTree,
  proofWikiDefinitions,
  readMacros,
} from '@mathlens/latex';
import type { Macros, OperatorTree } from '@mathlens/latex';
import { readText } from './documents/text.ts';
import { macrosPreset } from './formats/names.ts';

/** `documentMacros` holds the definitions of the document that the formula comes from. */
export type Parser = (latex: string, documentMacros?: string) => OperatorTree | LatexError;

/** The definitions in a macros file and in the files that it includes, or those of the preset. */
export async function readMacrosFile(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  if (path === macrosPreset) return proofWikiDefinitions;
  const root = { path, text: await readText(path) };
  try {
    readMacros(root.text);
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    const line = root.text.slice(0, error.position).split('\n').length;
    throw new InputError(`${path}, line ${line}: ${error.problem}.`);
  }
  const { filesOnDisk, flatten, usableDefinition } = await import('./documents/latex/index.ts');
  const { files, definitions } = await flatten(root, filesOnDisk(root));
  const text =
    files.size > 1 ? definitions.map(({ source }) => usableDefinition(source)).join('') : root.text;
  if (readMacros(text).size > 0) return text;
  throw new InputError(
    `${path} defines no macros. Write them as in \\newcommand{\\R}{\\mathbb{R}}.`,
  );
}

/** Returns a function that gives the shared macros, with a document's own over them. */
function macrosWith(sharedText: string | undefined): (own?: string) => Macros | undefined {
  const shared = sharedText === undefined ? undefined : readMacros(sharedText);
  let last: { text?: string; macros?: Macros } = { macros: shared };
  return (text) => {
    if (text !== last.text) last = { text, macros: text ? readMacros(text, shared) : shared };
    return last.macros;
  };
}

/** Returns a function that writes out a formula's macros. One that misuses them stays as it is. */
export function expanderWith(
  macrosText: string | undefined,
): (latex: string, documentMacros?: string) => string {
  const macrosOf = macrosWith(macrosText);
  return (latex, text) => {
    try {
      const macros = macrosOf(text);
      // The expansion marks what `\let` has copied with characters of no width.
      const expanded = macros && expandMacros(latex, macros)?.text;
      return expanded?.replace(/[\u200b\u2060]+/g, ' ') ?? latex;
    } catch (error) {
      if (error instanceof LatexError) return latex;
      throw error;
    }
  };
}

export function parserWith(macrosText: string | undefined): Parser {
  const macrosOf = macrosWith(macrosText);
  return (latex, text) => {
    try {
      return operatorTree(latex, { macros: macrosOf(text) });
    } catch (error) {
      if (error instanceof LatexError) return error;
      throw error;
    }
  };
}
