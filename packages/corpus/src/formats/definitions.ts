// Notes and pages define their macros in a formula of its own, as MathJax and KaTeX have it.
import { LatexError, readMacros, tokenize } from '@mathlens/latex';
import type { Found } from './found.ts';

function onlyDefines(formula: string): boolean {
  if (!/^\\((re)?new|provide|Declare|[gex]?def)/.test(formula)) return false;
  try {
    return tokenize(formula).length === 0 && readMacros(formula).size > 0;
  } catch (error) {
    if (error instanceof LatexError) return false;
    throw error;
  }
}

/** Takes such formulas out of one document's, and gives them to those that follow as macros. */
export async function* withDefinitions(
  batches: AsyncIterable<Found> | Iterable<Found>,
): AsyncGenerator<Found> {
  let macros: string | undefined;
  for await (const found of batches) {
    let formulas: string[] = [];
    for (const formula of found.formulas) {
      if (!onlyDefines(formula)) {
        formulas.push(formula);
        continue;
      }
      if (formulas.length > 0) yield { formulas, unclosed: 0, macros };
      formulas = [];
      macros = `${macros ?? ''}${formula}\n`;
    }
    yield { ...found, formulas, macros };
  }
}
