/** What each package may import besides itself. */
const mayImport = {
  latex: [],
  compute: [],
  corpus: ['latex', 'compute'],
  encoder: ['latex', 'compute', 'corpus'],
  probe: ['latex', 'compute', 'corpus', 'encoder'],
  premises: ['latex', 'compute', 'corpus', 'encoder'],
  report: ['latex', 'compute', 'corpus', 'encoder', 'probe', 'premises'],
  'nx-plugin': ['latex', 'compute', 'corpus', 'encoder', 'probe', 'premises', 'report'],
};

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
