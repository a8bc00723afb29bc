// Which files a folder offers to its readers and to its fingerprint. Both take them from here.
import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { errorCode, InputError, isUsersFault } from '@mathlens/core/errors';
import { holdsRun } from '@mathlens/core/own-files';
import { downloadFolders } from '../datasets/names.ts';
import { openingError } from './bytes.ts';
import { ownNamesIn } from './own-files.ts';

export function statOf(path: string): Promise<Stats> {
  return stat(path).catch((error: unknown) => Promise.reject(openingError(path, error)));
}

/** What systems, editors and package managers leave among a user's files. */
export function isClutter(name: string): boolean {
  return /^(\.[^.]|~\$|__MACOSX$|node_modules$)/.test(name);
}

/** Numbers count by value, so that `2.tsv` comes before `10.tsv`, and no locale has a say. */
const sortKey = (name: string): string =>
  `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;

export interface FolderOptions {
  /** The output folders of the run that reads. They need not exist yet. */
  except?: readonly string[];
}

export interface FolderFile {
  /** From the folder, with `/` between names. */
  path: string;
  bytes: number;
}

/** A path without links, or what that will be once it exists. */
async function realPlace(path: string): Promise<string> {
  const whole = resolve(path);
  try {
    return await realpath(whole);
  } catch (error) {
    if (!isUsersFault(error) || dirname(whole) === whole) throw error;
    return join(await realPlace(dirname(whole)), basename(whole));
  }
}

const isWithin = (path: string, folder: string): boolean =>
  join(path, sep).startsWith(join(folder, sep));

/** Whether `path` is a place strictly below `folder`, by whatever links either is named. */
export async function liesBelow(path: string, folder: string): Promise<boolean> {
  const [inner, outer] = [await realPlace(path), await realPlace(folder)];
  return inner !== outer && isWithin(inner, outer);
}

/** Refuses to write a run's outputs among its inputs, where they could overwrite some. */
export async function checkApart(inputs: readonly string[], out: string): Promise<void> {
  for (const input of inputs) {
    if ((await realPlace(input)) !== (await realPlace(out))) continue;
    throw new InputError(
      `${input} is both an input and the output folder. Keep the two apart: the outputs may go to a folder inside it, such as ${join(input, 'results')}.`,
    );
  }
}

/** A link that leads nowhere, or something that another run has just deleted. */
const nothingIfGone =
  (path: string) =>
  (error: unknown): undefined => {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ELOOP') return undefined;
    throw openingError(path, error);
  };

/** A folder that links lead to twice is entered once, by the first of its names. */
async function walk(
  root: string,
  closed: readonly string[],
  ownNames?: typeof ownNamesIn,
): Promise<FolderFile[]> {
  const files: FolderFile[] = [];
  const visited = new Set<string>();
  async function enter(folder: string, prefix: string): Promise<void> {
    const real = await realpath(folder).catch(nothingIfGone(folder));
    if (!real || visited.has(real) || closed.some((place) => isWithin(real, place))) return;
    visited.add(real);
    const names = ((await readdir(folder).catch(nothingIfGone(folder))) ?? [])
      .filter((name) => !isClutter(name))
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
    const own = await ownNames?.(folder, names);
    for (const name of names.filter((name) => !own?.has(name))) {
      const path = join(folder, name);
      const found = await stat(path).catch(nothingIfGone(path));
      if (found?.isFile()) files.push({ path: prefix + name, bytes: found.size });
      if (found?.isDirectory()) await enter(path, `${prefix}${name}/`);
    }
  }
  await enter(root, '');
  return files;
}

/** The places that a walk stays out of. The user may name a folder inside one of them. */
async function closedPlaces(folder: string, except: readonly string[]): Promise<string[]> {
  for (const out of except) await checkApart([folder], out);
  const root = await realPlace(folder);
  const places = await Promise.all([...except, ...downloadFolders()].map(realPlace));
  return places.filter((place) => !isWithin(root, place));
}

/** The files in and below a folder, in a fixed order, without any that are mathlens's own. */
export async function usersFilesBelow(
  folder: string,
  { except = [] }: FolderOptions = {},
): Promise<FolderFile[]> {
  return walk(folder, await closedPlaces(folder, except), ownNamesIn);
}

/** What is read of a folder: the user's files, or else the outputs of the run that it names. */
export async function filesBelow(
  folder: string,
  { except = [] }: FolderOptions = {},
): Promise<FolderFile[]> {
  const files = await usersFilesBelow(folder, { except });
  if (files.length > 0 || !holdsRun(folder)) return files;
  return walk(folder, await closedPlaces(folder, except));
}

/** In lower case, without its dot, and looking through `.gz`, `.bz2` and a dump's range of pages. */
export function extensionOf(name: string): string {
  return (
    /\.([a-z0-9]+)$/.exec(name.toLowerCase().replace(/(-p\d+p\d+)?(\.gz|\.bz2)?$/, ''))?.[1] ?? ''
  );
}
