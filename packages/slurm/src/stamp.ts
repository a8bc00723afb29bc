import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';

async function stampOf(path: string, seen: Set<string>): Promise<string> {
  try {
    const found = await stat(path, { bigint: true });
    if (!found.isDirectory()) return `${path} ${found.ino} ${found.ctimeNs}`;
    // A link may lead back to a folder above it.
    if (seen.has(`${found.dev} ${found.ino}`)) return path;
    seen.add(`${found.dev} ${found.ino}`);
    const stamps = [];
    for (const name of (await readdir(path)).sort())
      if (!name.startsWith('.')) stamps.push(await stampOf(join(path, name), seen));
    return stamps.join('\n');
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return `${path} unreadable`;
  }
}

/**
 * A text that changes whenever one of these files, or one in these folders, is written. Unlike a
 * hash, it also shows an edit that was undone.
 */
export async function changeStamp(paths: readonly string[]): Promise<string> {
  return (await Promise.all(paths.map((path) => stampOf(path, new Set())))).join('\n');
}
