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
const mayImport = Object.fromEntries(packages.map((name, at) => [name, packages.slice(0, at)]));
mayImport.premises = mayImport.premises.filter((name) => name !== 'probe');

export default {
  forbidden: [
    ...Object.entries(mayImport).map(([name, below]) => ({
      name: `${name}-imports-downwards`,
      severity: 'error',
      from: { path: `^packages/${name}/` },
      to: { path: '^packages/', pathNot: `^packages/(${[name, ...below].join('|')})/` },
    })),
    {
      name: 'latex-runs-in-a-browser',
      severity: 'error',
      from: { path: '^packages/latex/' },
      to: { pathNot: '^packages/latex/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'declared',
      severity: 'error',
      from: {},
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
