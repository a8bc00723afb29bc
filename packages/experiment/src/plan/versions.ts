import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { EngineName } from '@mathlens/compute/engines';

const versionIn = (manifest: string | URL): string =>
  JSON.parse(readFileSync(manifest, 'utf8')).version;

/** The copy that `compute` loads. Its manifest is read as a file, as a package need not export it. */
function installed(library: string): string {
  const { resolve } = createRequire(new URL('../../../compute/package.json', import.meta.url));
  const manifests = resolve.paths(library)!.map((folder) => join(folder, library, 'package.json'));
  const manifest = manifests.find((path) => existsSync(path));
  // Results from a remote cache may be aggregated where a GPU engine is absent.
  return manifest ? versionIn(manifest) : 'unknown';
}

/** The versions of the software that decides the figures. */
export function versionsOf(engine: EngineName): Record<string, string> {
  const libraries = ['onnxruntime-node', '@tensorflow/tfjs'];
  if (engine === 'tfjs-gpu') libraries.push('@tensorflow/tfjs-node-gpu');
  return {
    mathlens: versionIn(new URL('../../package.json', import.meta.url)),
    ...Object.fromEntries(libraries.map((library) => [library, installed(library)])),
  };
}
