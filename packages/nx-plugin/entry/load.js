import { existsSync } from 'node:fs';
import { URL } from 'node:url';

const isSource = existsSync(new URL('../src/plugin.ts', import.meta.url));
let loader;

/** Nx loads plain JavaScript without any set-up, so in a checkout each entry brings in its TypeScript. */
export async function load(name) {
  if (!isSource) return import(`../src/${name}.js`);
  await (loader ??= import('tsx/esm/api').then(({ register }) => register({ tsconfig: false })));
  return import(`../src/${name}.ts`);
}
