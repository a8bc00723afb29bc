// What `--macros` names: a LaTeX file with all that it includes, or the preset `proofwiki`.
import { InputError } from '@mathlens/core/errors';
import { proofWikiDefinitions } from '@mathlens/latex';
import { macrosPreset } from '../../formats/names.ts';
import { filesOnDisk, type OpenFile, type SourceFile } from './files.ts';
import { flatten } from './flatten/flatten.ts';
import { macrosOf } from './macros.ts';

export interface MacrosSource {
  file: SourceFile;
  /** The definitions, as LaTeX. */
  macros: string;
  /** The files on disk that were read. */
  paths: string[];
}

export async function readMacrosSource(
  name: string,
  open: OpenFile = filesOnDisk(),
): Promise<MacrosSource> {
  if (name === macrosPreset) {
    const file = { path: name, text: proofWikiDefinitions, isBuiltIn: true };
    return { file, macros: proofWikiDefinitions, paths: [] };
  }
  // This reads a pipe too, and says why a file cannot be read.
  const file = (await open(name)) ?? {
    path: name,
    text: await (await import('../text.ts')).readText(name),
  };
  const document = await flatten(file, open);
  const macros = macrosOf([document]);
  if (!macros && document.theorems.size === 0) {
    throw new InputError(
      `${name} defines no macros. Write them as in \\newcommand{\\R}{\\mathbb{R}}.`,
    );
  }
  return { file, macros, paths: [...document.files].map(({ path }) => path) };
}
