// The flags that name a library, and the library that they name.
import { existsSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import { libraryFormats, type LibraryFormat } from '@mathlens/corpus/formats';
import type { Library } from '@mathlens/premises/finder';
import type { Command } from 'commander';
import { asOption } from '../format-option.ts';
import { stderrProgress } from '../printing.ts';

export interface LibraryFlags {
  library: string[];
  as?: LibraryFormat;
  lenient?: boolean;
}

/** Adds the flags that say how a library is read. */
export function withReadingOptions(command: Command): Command {
  return command
    .addOption(asOption(libraryFormats))
    .option('--lenient', 'only warn of empty texts, unclosed formulas and unknown premises');
}

export async function libraryOf({ library: paths, as, lenient }: LibraryFlags): Promise<Library> {
  const { readLibrary, readPsProofWikiLibrary, sampleLibraryPath } =
    await import('@mathlens/premises/data');
  const names = (name: string, path: string): boolean => path === name && !existsSync(path);
  if (as && paths.some((path) => names('sample-library', path) || names('ps-proofwiki', path))) {
    throw new InputError('--as goes with your own files, and not with a library that has a name.');
  }
  if (paths.some((path) => names('ps-proofwiki', path))) {
    if (paths.length === 1) return readPsProofWikiLibrary(stderrProgress());
    throw new InputError('ps-proofwiki cannot be joined with other files. Name it alone.');
  }
  const faults: string[] = [];
  const library = await readLibrary(
    paths.map((path) => (names('sample-library', path) ? sampleLibraryPath : path)),
    { as, onFault: lenient ? (message) => faults.push(message) : undefined },
  );
  for (const fault of faults.slice(0, 10)) console.error(`Passed over: ${fault}`);
  if (faults.length > 10) console.error(`Passed over ${faults.length - 10} more.`);
  return library;
}
