// What a release is asked when it is recorded, and every later commit again.

/** Small, but with every kind of task. Its path is from the release's folder of fixtures. */
export const experiment = {
  version: 1,
  title: 'A recorded release',
  data: { dataset: 'sample', train: 40, dev: 10, test: 10, maxTokens: 12 },
  models: [{ folder: '../../tiny-bert' }],
  layers: [1, 2],
  seeds: [1, 2],
  probe: { rank: 4, maxEpochs: 3 },
  extraProbes: { depth: true, parser: true, ranks: [2] },
  premises: {
    dataset: 'sample-library',
    models: ['bm25', 'ranker', { model: 'star', width: 8, hidden: 4, maxTokens: 8, epochs: 1 }],
  },
};

export const formula = 'x^2+y=\\frac{1}{z}';

export const conjectures = [
  'A group with $|G| = 7$ is abelian.',
  'Let $f$ be continuous on $[a, b]$. Then $f$ is bounded.',
];
