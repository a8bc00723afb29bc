import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { datasetFile, datasetManifest, datasetNames } from './datasets/datasets.ts';
import { fingerprintPaths } from './documents/fingerprint.ts';
import type { FolderOptions } from './documents/folders.ts';
import { macrosFiles, macrosPreset, type FormulaFormat } from './formats/names.ts';

/** A data set by its name, or the user's files and folders with the path of a macros file. */
export type CorpusSource =
  | { dataset: string }
  | ({
      paths: readonly string[];
      as?: FormulaFormat;
      fields?: readonly string[];
      macros?: string;
    } & FolderOptions);

export interface CorpusInfo {
  title: string;
  description?: string;
  licence?: string;
  credit?: string;
  modelWritten: boolean;
  /** Of the files' contents, whatever their place and the order in which they were named. */
  sha256: string;
}

async function contentHash(paths: readonly string[], options?: FolderOptions): Promise<string> {
  const hashes = [];
  for (const path of paths) hashes.push(await fingerprintPaths([path], options));
  return sha256(hashes.sort().join(''));
}

/** Fetches what is missing. `name` is for messages. */
export async function locate(
  source: CorpusSource,
  progress?: Progress,
): Promise<
  { name: string; paths: readonly string[]; macros?: string; info: CorpusInfo } & FolderOptions
> {
  if (!('dataset' in source)) {
    const { paths, macros, except } = source;
    if (paths.length === 0) throw new InputError('The corpus has no files. Name at least one.');
    const hash = await contentHash([...paths, ...macrosFiles(macros)], { except });
    const info = {
      title: 'User-supplied formulas',
      modelWritten: false,
      sha256: macros === macrosPreset ? sha256(hash + macros) : hash,
    };
    return { name: listed(paths), paths, macros, except, info };
  }
  const { dataset } = source;
  if (!datasetNames.some((name) => name === dataset)) {
    throw new InputError(
      `There is no data set of formulas named "${dataset}". Choose from ${datasetNames.join(', ')}.`,
    );
  }
  const manifest = await datasetManifest(dataset);
  const files = manifest.corpus ?? manifest.files.map(({ path }) => path);
  const paths = [];
  for (const file of files) {
    // One line of progress for a data set of many small files, and bytes for one large file.
    paths.push(await datasetFile(dataset, file, files.length === 1 ? progress : undefined));
    progress?.(`Fetching ${dataset}`, paths.length, files.length);
  }
  const { title, description, licence, credit, modelWritten } = manifest;
  const info = {
    title,
    description,
    licence,
    credit,
    modelWritten,
    sha256: await contentHash(paths),
  };
  return { name: `the data set ${dataset}`, paths, info };
}

export function listed(given: readonly string[]): string {
  const paths = given.map((path) => (path === '-' ? 'standard input' : path));
  const more = paths.length - 2;
  return more > 1 ? `${paths.slice(0, 2).join(', ')} and ${more} more` : paths.join(', ');
}
