import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { EngineName } from '@mathlens/compute/engines';

const require = createRequire(import.meta.url);

/** Each library, with a module of the package that uses it, from where Node would look for it. */
const libraries = {
  'onnxruntime-node': '@mathlens/compute',
  '@tensorflow/tfjs': '@mathlens/compute',
  '@xenova/transformers': '@mathlens/encoder',
};

function versionIn(manifests: string[]): string | undefined {
  const manifest = manifests.find((path) => existsSync(path));
  return manifest && (JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string }).version;
}

function above(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...above(folder)];
}

/** The manifest is read as a file, because a package need not export it. */
function installed(library: string, user: string): string | undefined {
  const folders = createRequire(require.resolve(user)).resolve.paths(library) ?? [];
  return versionIn(folders.map((folder) => join(folder, library, 'package.json')));
}

/** The versions of the software that decides the figures. Only `tfjs-gpu` loads a runtime for it. */
export async function versionsOf(engine: EngineName): Promise<Record<string, string>> {
  const own = above(fileURLToPath(import.meta.url)).map((folder) => join(folder, 'package.json'));
  const found = [
    ['mathlens', versionIn(own)],
    ...Object.entries(libraries).map(([library, user]) => [library, installed(library, user)]),
  ];
  if (engine === 'tfjs-gpu')
    found.push([engine, (await import('@mathlens/compute')).engineVersion({ engine })]);
  return Object.fromEntries(found.filter(([, version]) => version));
}
