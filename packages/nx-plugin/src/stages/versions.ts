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
  return versionIn(manifests.find((path) => existsSync(path))!);
}

/** The versions of the software that decides the figures. Only `tfjs-gpu` loads a runtime for it. */
export async function versionsOf(engine: EngineName): Promise<Record<string, string>> {
  return {
    mathlens: versionIn(new URL('../../package.json', import.meta.url)),
    'onnxruntime-node': installed('onnxruntime-node'),
    '@tensorflow/tfjs': installed('@tensorflow/tfjs'),
    ...(engine === 'tfjs-gpu' && {
      [engine]: (await import('@mathlens/compute')).engineVersion({ engine }),
    }),
  };
}
