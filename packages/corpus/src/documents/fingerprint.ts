import { basename, join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256, sha256OfFile } from '@mathlens/core/files';
import { openingError } from './bytes.ts';
import { extensionOf, filesBelow, statOf, type FolderOptions } from './folders.ts';
import { filesReachedFrom } from './reached.ts';

function contentHash(path: string): Promise<string> {
  return sha256OfFile(path).catch((error: unknown) => Promise.reject(openingError(path, error)));
}

/**
 * A hash of all that a reader of these files and folders could see: contents, order, extensions and
 * the names inside folders, and the files that LaTeX includes. Moving or touching them changes
 * nothing. Hidden files do not count, nor do experiment files or what mathlens wrote below a folder.
 */
export async function fingerprintPaths(
  paths: readonly string[],
  options: FolderOptions = {},
): Promise<string> {
  const parts: unknown[] = [];
  for (const path of paths) {
    const found = await statOf(path);
    if (found.isDirectory()) {
      const files = [];
      for (const file of await filesBelow(path, options)) {
        files.push([file.path, await contentHash(join(path, file.path))]);
      }
      parts.push(files);
    } else if (found.isFile()) {
      parts.push([extensionOf(path), await contentHash(path)]);
    } else {
      throw new InputError(`${path} is a pipe or a device. Save its content to a file first.`);
    }
    for (const file of await filesReachedFrom(path, options))
      parts.push([basename(file), await contentHash(file)]);
  }
  return sha256(JSON.stringify(parts));
}
