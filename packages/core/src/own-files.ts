// Tells the files that mathlens wrote from a user's. Names alone cannot: anyone may have a
// "results.json". So a file names its format, or else stands in its folder's list of contents.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isUsersFault } from './errors.ts';
import { sha256 } from './files.ts';

/** Another run may delete a file at any moment. Whoever reads a forbidden one reports that. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUsersFault(error) || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function headOf(path: string, length: number): string | undefined {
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
export function isStored(path: string): boolean {
  const head = headOf(path, 64) ?? '';
  if (/^\{\s*"format":\s*"mathlens-(?!dataset")/.test(head)) return true;
  const isTensorFile = head.startsWith('{"__metadata__":{', 8);
  return isTensorFile && /[{,]"format":"mathlens-/.test(headOf(path, 1 << 16) ?? '');
}

export const contentsList = 'mathlens-contents.json';

/** The files of a folder that cannot name their format. Older lists have no checksums. */
export interface Contents {
  files: string[];
  sha256?: string[];
}

export function contentsOf(folder: string): Contents {
  const list = join(folder, contentsList);
  const listed = isStored(list) && unlessUnreadable(() => JSON.parse(readFileSync(list, 'utf8')));
  if (!Array.isArray(listed?.files)) return { files: [] };
  const files = listed.files.map((name: unknown) => basename(String(name)));
  return Array.isArray(listed.sha256) ? { files, sha256: listed.sha256 } : { files };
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

/** A report's page or one of its tables of scores, which older runs did not list. */
export function isReportFile(path: string): boolean {
  if (path.endsWith('.html')) {
    const opening =
      /^<!doctype html>[^]*"Content-Security-Policy"\s+content="default-src &#39;none/;
    return opening.test(headOf(path, 512) ?? '');
  }
  if (!path.endsWith('.csv') || !holdsRun(dirname(path))) return false;
  // A table without rows has no header either.
  return /^(model(,[a-z\d_]+){4,}\r?\n|$)/.test(headOf(path, 4096) ?? 'none');
}

function isAsListed(path: string): boolean {
  const { files, sha256: checksums } = contentsOf(dirname(path));
  if (!files.includes(basename(path))) return false;
  return !checksums || checksums.includes(unlessUnreadable(() => sha256(readFileSync(path))) ?? '');
}

/** Whether mathlens wrote a file. A listed one that someone has edited since is theirs. */
export const isOwnFile = (path: string): boolean =>
  isStored(path) || isReportFile(path) || isAsListed(path);
