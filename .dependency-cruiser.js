import { readFileSync } from 'node:fs';
import { URL } from 'node:url';

/** A package imports only from those before it, and `probe` and `premises` never each other. */
const packages = [
  'latex',
  'core',
  'compute',
  'corpus',
  'encoder',
  'probe',
  'premises',
  'report',
  'experiment',
  'slurm',
  'nx-plugin',
  'cli',
];

/** Nx finds a package's inputs through its package.json, so it may import nothing beyond them. */
function reachedFrom(name) {
  const manifest = new URL(`packages/${name}/package.json`, import.meta.url);
  const { dependencies = {} } = JSON.parse(readFileSync(manifest, 'utf8'));
  const direct = packages.filter((other) => `@mathlens/${other}` in dependencies);
  return [name, ...direct.flatMap(reachedFrom)];
}

function mayImport(name) {
  const earlier = packages.slice(0, packages.indexOf(name) + 1);
  const reached = reachedFrom(name);
  return earlier.filter(
    (other) => reached.includes(other) && `${name} ${other}` !== 'premises probe',
  );
}

export default {
  forbidden: [
    ...packages.map((name) => ({
      name: `${name}-imports-its-dependencies`,
      severity: 'error',
      from: { path: `^packages/${name}/` },
      to: { path: '^packages/', pathNot: `^packages/(${mayImport(name).join('|')})/` },
    })),
    {
      name: 'one-adapter-for-nx',
      severity: 'error',
      from: {
        path: '^packages/',
        pathNot: '^packages/nx-plugin/(src/nx-internals.ts|entry/report-tasks.js)',
      },
      to: { path: '^node_modules/nx/' },
    },
    {
      name: 'only-the-plugin-knows-nx',
      severity: 'error',
      from: { path: '^packages/', pathNot: '^packages/nx-plugin/' },
      to: { path: '^node_modules/@nx/' },
    },
    {
      name: 'latex-runs-in-a-browser',
      severity: 'error',
      from: { path: '^packages/latex/src/' },
      to: { pathNot: '^packages/latex/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'declared',
      severity: 'error',
      from: { path: '^packages/[^/]+/src/' },
      to: { dependencyTypes: ['npm-no-pkg', 'npm-unknown'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default'],
    },
  },
};
