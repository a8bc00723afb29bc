import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { filesBelow } from '@mathlens/corpus/folders';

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
 * A text that changes whenever one of these files, or one in these folders, is written. Unlike a
 * hash, it also shows an edit that was undone. In a folder, the outputs in `out` do not count.
 */
export async function changeStamp(paths: readonly string[], out: string): Promise<string> {
  return (await Promise.all(paths.map((path) => stampOf(path, out)))).join('\n');
}
