import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { sha256 } from './files.ts';

/**
 * A hash of some of mathlens's own code, for the key of something stored that this code made.
 * `paths` start from the module `from`. Each is a module without its extension, or a folder with `/`.
 */
export function sourceDigest(from: string, paths: readonly string[]): string {
  // An installed package has JavaScript in the same places.
  const extension = extname(from);
  const files = paths.flatMap((path) =>
    path.endsWith('/')
      ? readdirSync(new URL(path, from), { recursive: true, encoding: 'utf8' })
          .filter((name) => name.endsWith(extension))
          .sort()
          .map((name) => path + name)
      : [path + extension],
  );
  return sha256(files.map((file) => sha256(readFileSync(new URL(file, from)))).join());
}
