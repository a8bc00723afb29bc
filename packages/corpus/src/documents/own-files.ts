// Tells the files that mathlens wrote, and its settings, from a user's data in the same folder.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLeftover } from '@mathlens/core/files';
import {
  contentsOf,
  headOf,
  isReportFile,
  isStored,
  unlessUnreadable,
} from '@mathlens/core/own-files';

/** Job scripts and logs lie beside the records of their batches, which are written first. */
function isSlurmFolder(path: string): boolean {
  return ['batches', 'started', 'receipts'].some((kind) =>
    unlessUnreadable(() => readdirSync(join(path, kind)))?.some((name) =>
      isStored(join(path, kind, name)),
    ),
  );
}

/** No table of scores has a column that a reader takes. */
async function holdsNoData(path: string): Promise<boolean> {
  const { knownFields } = await import('../formats/tables/fields.ts');
  const columns = headOf(path, 4096)?.split('\n')[0]?.split(',') ?? [];
  return !columns.some((column) => knownFields.includes(column));
}

const settingsFile = /^(experiment|slurm)\.ya?ml$/;
/** The copy of itself that `mathlens init` leaves, and a model in the hub's cache. */
const fetchedCopy = /^(mathlens-[\da-f]{12}\.tgz|models--.+)$/;

/** Those of a folder's files and subfolders, given by name, that are mathlens's own. */
export async function ownNamesIn(folder: string, names: readonly string[]): Promise<Set<string>> {
  const listed = new Set(contentsOf(folder).files);
  const isOwn = async (name: string, path: string): Promise<boolean> =>
    isLeftover(name) ||
    settingsFile.test(name) ||
    fetchedCopy.test(name) ||
    listed.has(name) ||
    isStored(path) ||
    (name === 'slurm' && isSlurmFolder(path)) ||
    (isReportFile(path) && holdsNoData(path));
  const own = new Set<string>();
  for (const name of names) if (await isOwn(name, join(folder, name))) own.add(name);
  return own;
}
