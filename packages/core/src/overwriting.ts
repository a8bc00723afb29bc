// The guard that keeps an output from replacing a user's file.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError } from './errors.ts';
import { sha256, writeAtomically } from './files.ts';
import { contentsList, contentsOf, isOwnFile, unlessUnreadable } from './own-files.ts';
import { writeStored, type StoredFormat } from './stored.ts';

export interface OverwriteOptions {
  /** Replace even a file that mathlens did not write. */
  force?: boolean;
}

/** A `*` in the last name stands for any text. */
function matching(path: string): string[] {
  const [start = '', end] = basename(path).split('*');
  if (end === undefined) return [path];
  const names = unlessUnreadable(() => readdirSync(dirname(path))) ?? [];
  return names
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .map((name) => join(dirname(path), name));
}

/** In a folder, the files of an earlier run are the ones that the next will replace. */
function usersFilesAt(path: string): string[] {
  const found = unlessUnreadable(() => statSync(path));
  if (!found) return [];
  if (found.isDirectory())
    return contentsOf(path).files.flatMap((name) => usersFilesAt(join(path, name)));
  const isEmpty = found.isFile() && found.size === 0;
  return isEmpty || isOwnFile(path) ? [] : [path];
}

/**
 * Refuses if writing these files or folders would replace a file that mathlens did not write.
 * Call it before the work starts. A `*` in a path's last name stands for any text.
 */
export function checkOverwrite(paths: readonly string[], { force }: OverwriteOptions = {}): void {
  if (force) return;
  const theirs = [...new Set(paths.flatMap(matching).flatMap(usersFilesAt))];
  if (theirs.length === 0) return;
  const names = theirs.slice(0, 5).join(', ') + (theirs.length > 5 ? ' and others' : '');
  const it = theirs.length === 1 ? 'it' : 'them';
  throw new InputError(
    `${names} would be replaced, but mathlens did not write ${it}, or someone has edited ${it} since. Move ${it} away. Outside Nx, you can also choose another --out, or give --force.`,
  );
}

const contentsFormat: StoredFormat = { format: 'mathlens-contents', version: 1 };

type Content = string | Uint8Array;

async function replaceIn(folder: string, files: ReadonlyMap<string, Content>): Promise<void> {
  const list = join(folder, contentsList);
  const earlier = contentsOf(folder).files.map((name) => join(folder, name));
  const ours = earlier.filter((path) => existsSync(path) && isOwnFile(path));
  const outdated = ours.filter((path) => !files.has(basename(path)));
  const replaced = ours.filter((path) => files.has(basename(path)));
  for (const path of outdated) await rm(path, { force: true });

  // The list vouches for both versions meanwhile, in case the run is killed.
  const contents = { files: [...files.keys()], sha256: [...files.values()].map(sha256) };
  const both = [...contents.sha256, ...replaced.map((path) => sha256(readFileSync(path)))];
  await writeStored(list, contentsFormat, { ...contents, sha256: both });
  for (const [name, content] of files) await writeAtomically(join(folder, name), content);
  if (replaced.length > 0) await writeStored(list, contentsFormat, contents);
}

/**
 * Writes files that cannot name their format, such as CSV or PDF, by their paths, and lists them in
 * each folder. What an earlier call listed there and this one does not is deleted.
 */
export async function replaceFiles(
  files: ReadonlyMap<string, Content>,
  options?: OverwriteOptions,
): Promise<void> {
  const folders = new Map<string, Map<string, Content>>();
  for (const [path, content] of files) {
    const folder = dirname(path);
    folders.set(folder, (folders.get(folder) ?? new Map()).set(basename(path), content));
  }
  const lists = [...folders.keys()].map((folder) => join(folder, contentsList));
  checkOverwrite([...files.keys(), ...lists], options);
  for (const [folder, own] of folders) await replaceIn(folder, own);
}
