// The Stacks project, and the benchmark that NaturalProofs (Welleck et al., 2021) made of it.
import type { Progress } from '@mathlens/core/progress';
import { datasetFile, datasetManifest } from '@mathlens/corpus/datasets';
import type { LibraryWithFiles } from './library-options.ts';
import { readLibrary } from './library.ts';
import { leavesOf } from './split.ts';

/** The files of the `stacks` data set, fetched if they are missing. */
export async function stacksFiles(progress?: Progress): Promise<string[]> {
  const { files } = await datasetManifest('stacks');
  const paths = [];
  for (const { path } of files) {
    paths.push(await datasetFile('stacks', path));
    progress?.('Fetching stacks', paths.length, files.length);
  }
  return paths;
}

/** `evaluation` has the positions of the theorems that have premises and that nothing refers to. */
export async function readNaturalProofs(
  progress?: Progress,
): Promise<{ library: LibraryWithFiles; evaluation: number[] }> {
  const library = await readLibrary(await stacksFiles(progress), { preset: 'naturalproofs' });
  return { library, evaluation: leavesOf(library) };
}
