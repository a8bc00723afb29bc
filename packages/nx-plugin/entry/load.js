import { register } from 'tsx/esm/api';

let registered = false;

/** Nx loads plain JavaScript without any set-up, so each entry point brings in its TypeScript. */
export function load(name) {
  if (!registered) register({ tsconfig: false });
  registered = true;
  return import(`../src/${name}.ts`);
}
