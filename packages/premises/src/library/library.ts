import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import { latexLibrary } from './latex/latex-library.ts';
import type { LibraryOptions, LibraryWithFiles } from './library-options.ts';
import { originOf } from './origin.ts';
import { sourcesOf } from './sources.ts';
import { tableLibrary } from './table-library.ts';

/** The built-in library: well-known definitions and theorems, written and linked by a model. */
export const sampleLibraryPath = fileURLToPath(
  new URL('../../../../datasets/sample-library/library.jsonl', import.meta.url),
);

/** Reads LaTeX, or tables and TextGraphs' JSON, from files and folders as one library. */
export async function readLibrary(
  paths: readonly string[],
  options: LibraryOptions = {},
): Promise<LibraryWithFiles> {
  const sources = await sourcesOf(paths, options);
  const isLatex = sources.latex.length > 0;
  const library = await (isLatex ? latexLibrary : tableLibrary)(sources, options);
  if (library.statements.length > 0)
    return { ...library, origin: originOf(paths, options, library.files) };
  let mend = 'Write one a line, with "id" and "text".';
  if (options.kinds || options.exclude || options.preset)
    mend = 'Check which kinds and files you left out.';
  else if (isLatex) mend = 'Name the root file, or name its environments with --environments.';
  throw new InputError(`${paths.join(', ')} holds no statement. ${mend}`);
}
