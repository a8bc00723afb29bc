// Tells the files that mathlens wrote, and its settings, from a user's data in the same folder.
// Names alone cannot: anyone may have a folder "out" or a file "results.json". Nor can a marker
// file, which neither earlier releases nor Nx's cache would supply.
import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { isLeftover } from '@mathlens/core/files';

/** Another run may delete a file at any moment. Whoever reads a forbidden one reports that. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUsersFault(error) || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function headOf(path: string, length: number): string | undefined {
  return unlessUnreadable(() => {
    // Opening a pipe would wait for a writer.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const [file, head] = [openSync(path, 'r'), Buffer.allocUnsafe(length)];
    try {
      return head.toString('latin1', 0, readSync(file, head));
    } finally {
      closeSync(file);
    }
  });
}

/** Whether a JSON or safetensors file names one of our formats. People write data sets' manifests. */
function isStored(path: string): boolean {
  const head = headOf(path, 64) ?? '';
  if (/^\{\s*"format":\s*"mathlens-(?!dataset")/.test(head)) return true;
  const isTensorFile = head.startsWith('{"__metadata__":{', 8);
  return isTensorFile && /[{,]"format":"mathlens-/.test(headOf(path, 1 << 16) ?? '');
}

const contentsList = 'mathlens-contents.json';

/** The figures or tables of a report, which lists them before it writes them. */
function listedIn(folder: string): Set<unknown> {
  const list = join(folder, contentsList);
  const listed = isStored(list) && unlessUnreadable(() => JSON.parse(readFileSync(list, 'utf8')));
  return new Set(Array.isArray(listed?.files) ? listed.files : []);
}

/** A run writes one of these before any file that does not name its format. */
const signsOfRun = [
  'results.json',
  'stages/sample.json',
  'stages/premises/library.json',
  `figures/${contentsList}`,
];

/** Whether a folder is the output folder of a run, finished or not. */
export const holdsRun = (folder: string): boolean =>
  signsOfRun.some((sign) => isStored(join(folder, sign)));

/** A report's page, or one of its tables of scores, which have no column that a reader takes. */
async function isReportFile(path: string): Promise<boolean> {
  if (basename(path) === 'report.html')
    return /^<!doctype html>[^]*"Content-Security-Policy"/.test(headOf(path, 512) ?? '');
  const header = path.endsWith('.csv') ? headOf(path, 4096)?.split('\n')[0] : undefined;
  if (header === undefined || !/^[a-z\d_,]*$/.test(header)) return false;
  const { knownFields } = await import('../formats/fields.ts');
  return !header.split(',').some((column) => knownFields.includes(column));
}

/** Job scripts and logs lie beside the records of their batches, which are written first. */
function isSlurmFolder(path: string): boolean {
  return ['batches', 'started', 'receipts'].some((kind) =>
    unlessUnreadable(() => readdirSync(join(path, kind)))?.some((name) =>
      isStored(join(path, kind, name)),
    ),
  );
}

const settingsFile = /^(experiment|slurm)\.ya?ml$/;
/** The copy of itself that `mathlens init` leaves, and a model in the hub's cache. */
const fetchedCopy = /^(mathlens-[\da-f]{12}\.tgz|models--.+)$/;

/** Those of a folder's files and subfolders, given by name, that are mathlens's own. */
export async function ownNamesIn(folder: string, names: readonly string[]): Promise<Set<string>> {
  const [listed, isRunFolder] = [listedIn(folder), holdsRun(folder)];
  const own = new Set<string>();
  for (const name of names) {
    const path = join(folder, name);
    const isOwn =
      isLeftover(name) ||
      settingsFile.test(name) ||
      fetchedCopy.test(name) ||
      listed.has(name) ||
      isStored(path) ||
      (name === 'slurm' && isSlurmFolder(path)) ||
      (isRunFolder && (await isReportFile(path)));
    if (isOwn) own.add(name);
  }
  return own;
}
