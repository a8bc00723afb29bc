import { LatexError, readMacros } from '@mathlens/latex';

/** A preamble may hold TeX that is beyond the formula parser, and that must not cost the rest. */
export function isSound(definition: string): boolean {
  try {
    return readMacros(definition).size > 0;
  } catch (error) {
    if (error instanceof LatexError) return false;
    throw error;
  }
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
