import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { filesBelow, filesReachedFrom } from '@mathlens/corpus/folders';

async function stampOf(path: string, out: string): Promise<string> {
  try {
    const found = await stat(path, { bigint: true });
    if (!found.isDirectory()) return `${path} ${found.ino} ${found.ctimeNs}`;
    const stamps = [];
    for (const file of await filesBelow(path, { except: [out] }))
      stamps.push(await stampOf(join(path, file.path), out));
    return stamps.join('\n');
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return `${path} unreadable`;
  }
}

/**
 * A text that changes whenever one of these files, one in these folders or one that their LaTeX
 * includes is written. Unlike a hash, it also shows an edit that was undone.
 * In a folder, the outputs in `out` do not count.
 */
export async function changeStamp(paths: readonly string[], out: string): Promise<string> {
  const all = [...paths];
  for (const path of paths) {
    try {
      all.push(...(await filesReachedFrom(path, { except: [out] })));
    } catch (error) {
      if (!isUsersFault(error)) throw error;
    }
  }
  return (await Promise.all(all.map((path) => stampOf(path, out)))).join('\n');
}
