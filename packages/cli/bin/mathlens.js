#!/usr/bin/env node
import { existsSync } from 'node:fs';
import process from 'node:process';
import { URL } from 'node:url';

const source = new URL('../src/main.ts', import.meta.url);
const built = new URL('../../../dist/packages/cli/src/main.js', import.meta.url);

if (existsSync(source)) {
  (await import('tsx/esm/api')).register({ tsconfig: false });
  await import(source.href);
} else if (existsSync(built)) {
  await import(built.href);
} else {
  process.stderr.write(
    'mathlens: this copy was not built, because npm packed it or fetched it from git with scripts turned off. Do that again with --ignore-scripts=false.\n',
  );
  process.exitCode = 1;
}
