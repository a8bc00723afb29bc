import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { readStored } from '@mathlens/core/stored';
import { checkCopy, localCopy, type ManifestFile } from './local-copy.ts';
import { allNames } from './names.ts';

export { datasetNames, type DatasetName } from './names.ts';

export interface DatasetManifest {
  title: string;
  description: string;
  licence: string;
  credit: string;
  modelWritten: boolean;
  /** The folder of a mirror that holds the files, where it is not the data set's name. */
  mirrorFolder?: string;
  /** The files that are read as the corpus, where not all are. */
  corpus?: string[];
  files: ManifestFile[];
}

export const isDataset = (name: string): boolean => allNames.includes(name);

/** The folder that holds a data set's manifest. */
export function datasetFolder(name: string): string {
  if (!isDataset(name)) {
    throw new InputError(
      `There is no data set named "${name}". Choose from ${allNames.join(', ')}.`,
    );
  }
  return fileURLToPath(new URL(`../../../../datasets/${name}`, import.meta.url));
}

export async function datasetManifest(name: string): Promise<DatasetManifest> {
  const path = join(datasetFolder(name), 'manifest.json');
  return readStored(path, { format: 'mathlens-dataset', version: 1 });
}

/** The mirror's copies of those files for which the manifest has no checksum to vouch. */
export async function uncheckedCopies(name: string): Promise<string[]> {
  const { files, mirrorFolder = name } = await datasetManifest(name);
  const mirror = process.env.MATHLENS_DATA;
  if (!mirror) return [];
  const unchecked = files.filter((file) => file.sha256 === undefined);
  return unchecked
    .map(({ path }) => resolve(mirror, mirrorFolder, path))
    .filter((path) => existsSync(path));
}

/** The path of a checked copy: from the MATHLENS_DATA mirror, or else downloaded into the cache. */
export async function datasetFile(
  name: string,
  file: string,
  progress?: Progress,
): Promise<string> {
  const manifest = await datasetManifest(name);
  const listed = manifest.files.find(({ path }) => path === file);
  if (!listed) throw new InputError(`The data set ${name} has no file ${file}.`);
  const { url } = listed;
  if (url) return localCopy(manifest.mirrorFolder ?? name, { ...listed, url }, progress);
  const path = join(datasetFolder(name), file);
  await checkCopy(path, listed, 'Restore it, or name your edited copy as a path.');
  return path;
}
