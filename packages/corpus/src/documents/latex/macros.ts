// The definitions that a document makes, in the form that the formula parser reads.
import { LatexError, readMacros } from '@mathlens/latex';

/** A preamble may hold TeX that is beyond the formula parser, and that must not cost the rest. */
function isSound(definition: string): boolean {
  try {
    return readMacros(definition).size > 0;
  } catch (error) {
    if (error instanceof LatexError) return false;
    throw error;
  }
}

/** Such a definition needs TeX itself. Left as it is, its macro is one symbol, and the same at each use. */
export const isProgramming = (body: string): boolean =>
  /\\(?:[A-Za-z]*@|if(?!f\b)|csname|expandafter|futurelet|[gex]?def\b|let\b)/.test(body);

/** A symbol that is put together from boxes is best read by its name. */
const drawing =
  /\\(?:mathchoice|mathpalette|ooalign|(?:raise|rotate|scale|reflect)box|tikz)(?![A-Za-z])/;

/** The definition on a line of its own, if formulas can use it, and else nothing. */
export function usableDefinition(source: string): string {
  const isUsable =
    isSound(source) && !isProgramming(source.replace(/^\\[A-Za-z]+/, '')) && !drawing.test(source);
  return isUsable ? `${source.replace(/\s+/g, ' ')}\n` : '';
}

/** The macros of some documents as LaTeX, a definition a line. Documents may share a preamble. */
export function macrosOf(documents: readonly { definitions: { source: string }[] }[]): string {
  const seen = new Set<string>();
  const fresh = documents.flatMap(({ definitions }) => {
    const sources = definitions.map(({ source }) => source).filter((source) => !seen.has(source));
    for (const source of sources) seen.add(source);
    return sources;
  });
  return fresh
    .filter(isSound)
    .map((source) => `${source.replace(/\s+/g, ' ')}\n`)
    .join('');
}
