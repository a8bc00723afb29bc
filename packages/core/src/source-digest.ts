import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { sha256 } from './files.ts';

const scope = '@mathlens/';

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

function withDependencies(folder: URL, found = new Map<string, URL>()): Map<string, URL> {
  const manifest = JSON.parse(readFileSync(new URL('package.json', folder), 'utf8'));
  found.set(manifest.name, folder);
  for (const name of Object.keys(manifest.dependencies ?? {})) {
    if (name.startsWith(scope) && !found.has(name))
      withDependencies(new URL(`../${name.slice(scope.length)}/`, folder), found);
  }
  return found;
}

/** A hash of the package that holds the module `from`, and of our packages that it depends on. */
export function packageDigest(from: string): string {
  const own = new URL(from.slice(0, from.lastIndexOf('/src/') + 1));
  const sources = [...withDependencies(own).values()].map((folder) => `${folder.href}src/`);
  return sourceDigest(from, sources);
}
