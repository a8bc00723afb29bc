import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from '@mathlens/core/errors';
import { openingError } from './bytes.ts';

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

/** The files in and below a folder, in a fixed order, as paths from it with `/` between names. */
export async function filesBelow(
  folder: string,
  visited = new Set<string>(),
): Promise<{ path: string; bytes: number }[]> {
  const real = await realpath(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  const names = await readdir(folder).catch((error: unknown) => {
    throw openingError(folder, error);
  });
  const files = [];
  for (const name of names.sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))) {
    if (isClutter(name)) continue;
    const found = await stat(join(folder, name)).catch((error: unknown) => {
      // A link that leads nowhere.
      if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ELOOP') return undefined;
      throw openingError(join(folder, name), error);
    });
    if (found?.isFile()) files.push({ path: name, bytes: found.size });
    if (!found?.isDirectory()) continue;
    for (const file of await filesBelow(join(folder, name), visited)) {
      files.push({ path: `${name}/${file.path}`, bytes: file.bytes });
    }
  }
  return files;
}

/** In lower case, without its dot, and looking through `.gz`. */
export function extensionOf(name: string): string {
  return /\.([a-z0-9]+)$/.exec(name.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}
