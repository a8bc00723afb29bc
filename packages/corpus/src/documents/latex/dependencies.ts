// Finds the files on which the reading of LaTeX depends, so that a cache notices a change in one.
import { resolve } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { filesOnDisk, type OpenFile } from './files.ts';
import { flatten } from './flatten/flatten.ts';

/**
 * The resolved paths of the other files that these include, load or ask for, in the order in which
 * they are first opened. `folder` is also searched, as it is for a library.
 */
export async function dependenciesOf(paths: readonly string[], folder?: string): Promise<string[]> {
  const found = new Set<string>();
  for (const path of paths) {
    const onDisk = filesOnDisk();
    const open: OpenFile = async (other) => {
      const file = await onDisk(other).catch((error: unknown) => {
        found.add(resolve(other));
        throw error;
      });
      if (file) found.add(resolve(other));
      return file;
    };
    try {
      const root = await onDisk(path);
      if (root) await flatten(root, open, { folders: folder ? [folder] : [] });
    } catch (error) {
      // The reading itself will say what is wrong.
      if (!isUsersFault(error)) throw error;
    }
  }
  for (const path of paths) found.delete(resolve(path));
  return [...found];
}
