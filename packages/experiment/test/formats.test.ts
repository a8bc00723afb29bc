// The key `as` reaches the readers, through the schema, the plan and the stages.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleLibraryPath } from '@mathlens/premises/data';
import { afterEach, expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.ts';
import { runExperiment } from '../src/index.ts';

afterEach(() => vi.unstubAllEnvs());

it('data.as reads a list that is named like a table', async () => {
  const list = Array.from({ length: 21 }, (_, index) => `f(x,${index})`).join('\n');
  const folder = folderWith({ 'list.csv': list });
  vi.stubEnv('MATHLENS_CACHE', folderWith());
  const out = join(folder, 'out');
  const experiment = {
    version: 1,
    data: { formulas: join(folder, 'list.csv'), as: 'lines' },
    models: [{ untrained: { blocks: 1, width: 16 } }],
    layers: [1],
    seeds: [1],
    controls: false,
    probe: { rank: 2, maxEpochs: 1 },
  };
  await runExperiment(experiment, { out });
  const { counts } = JSON.parse(readFileSync(join(out, 'stages/sample.json'), 'utf8'));
  expect(counts).toEqual({ read: 21, usable: 21, rejected: {} });
});

it('premises.as reads JSON Lines that are named like a table', async () => {
  const folder = folderWith({ 'library.csv': readFileSync(sampleLibraryPath) });
  const out = join(folder, 'out');
  const library = join(folder, 'library.csv');
  const premises = { library, as: 'jsonl', models: ['bm25'], ranking: false };
  await runExperiment({ version: 1, premises }, { out });
  const stored = JSON.parse(readFileSync(join(out, 'stages/premises/library.json'), 'utf8'));
  expect(stored.statements).toHaveLength(204);
});

it.each([
  { data: { dataset: 'sample', as: 'csv' }, models: [{ untrained: { blocks: 1, width: 16 } }] },
  { premises: { dataset: 'sample-library', as: 'csv', models: ['bm25'] } },
])('refuses a format for a data set (%#)', async (experiment) => {
  await expect(runExperiment({ version: 1, ...experiment }, { out: folderWith() })).rejects.toThrow(
    'not with a dataset',
  );
});
