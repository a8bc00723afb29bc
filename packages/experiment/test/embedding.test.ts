import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { sampleTrees } from '@mathlens/corpus';
import { embed, openCheckpoint } from '@mathlens/encoder';
import { predictDistances, readProbe } from '@mathlens/probe';
import { compareResults } from '@mathlens/report/compare';
import { readResults } from '@mathlens/report/results';
import { reportText } from '@mathlens/report/text';
import { expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { openTreeReader, runExperiment } from '../src/index.ts';
import { estimateProbing } from '../src/plan/estimate.ts';
import { planExperiment } from '../src/plan/plan.ts';
import { runWork } from '../src/run.ts';
import { checkExperiment } from '../src/schema/experiment.ts';

const folder = fixture('tiny-roberta');
const formulas = Array.from({ length: 30 }, (_, at) => `\\varepsilon${'+x'.repeat(at)}=y`);
const experiment = {
  version: 1,
  data: { formulas: 'formulas.txt' },
  models: [{ folder }],
  layers: [1],
  seeds: [1],
  probe: { rank: 4, maxEpochs: 1 },
  input: 'repeated',
  pooling: 'last',
};

test('the twin and the renamed formulas are read as the model reads', async () => {
  const tasks = await planExperiment(checkExperiment(experiment), '.');
  const sources = tasks.flatMap(({ stage, settings }) =>
    stage === 'embed' ? [settings.model.source] : [],
  );
  expect(sources).toMatchObject(new Array(3).fill({ repeated: true, pooling: 'last' }));
});

test('the input and the pooling reach the results, the words, compare and the saved probe', async () => {
  const base = scratchFolder();
  const out = join(base, 'out');
  vi.stubEnv('MATHLENS_CACHE', join(base, 'store'));
  writeFileSync(join(base, 'formulas.txt'), formulas.join('\n'));
  await runExperiment({ ...experiment, controls: false }, { base, out, threads: 1 });

  const results = await readResults(join(out, 'results.json'));
  for (const record of [results.probing, results.experiment])
    expect(record).toMatchObject({ input: 'repeated', pooling: 'last' });
  for (const text of [reportText(results), readFileSync(join(out, 'report.html'), 'utf8')])
    expect(text).toMatch(/second copy is probed.*the last of its pieces/);
  const plain = {
    ...results,
    probing: { ...results.probing, input: 'spaced', pooling: undefined },
  };
  expect(compareResults(plain, results).cautions).toEqual([
    expect.stringContaining('input'),
    expect.stringContaining('pooling'),
  ]);

  const file = join(out, 'probes/tiny-roberta/layer-1/seed-1.safetensors');
  expect((await openTensors(file)).metadata).toMatchObject({ input: 'repeated', pooling: 'last' });
  const [tree] = sampleTrees(JSON.parse(readFileSync(join(out, 'stages/sample.json')))).test;
  const checkpoint = await openCheckpoint({ folder, repeated: true, pooling: 'last' });
  const [vectors] = (await embed(checkpoint, [tree.tokens]))[1];
  const [expected] = await predictDistances(await readProbe(file), [{ ...tree, vectors }]);
  const reader = await openTreeReader(out);
  expect((await reader.read(tree).finally(reader.release)).distances).toEqual(
    [...expected].map((distance) => expect.closeTo(distance, 3)),
  );
});

test('a lost layer is restored in one pass with the others that were stored, and no more', async () => {
  const base = scratchFolder();
  const [out, store] = [join(base, 'out'), join(base, 'store')];
  vi.stubEnv('MATHLENS_CACHE', store);
  writeFileSync(join(base, 'formulas.txt'), formulas.join('\n'));
  const settings = { ...experiment, layers: [0, 2], controls: false };
  const tasks = await planExperiment(checkExperiment(settings), base);
  const shards = () =>
    readdirSync(store, { recursive: true }).flatMap((path) => path.match(/layer-\d/) ?? []);
  for (const task of tasks.slice(0, 3)) await runWork(task, { base, out, threads: 1 });
  expect(shards()).toEqual(['layer-0', 'layer-2']);
  rmSync(join(store, 'embeddings'), { recursive: true });
  await runWork(tasks[3], { base, out, threads: 1 });
  expect(shards()).toEqual(['layer-0', 'layer-2']);
});

test('the estimate counts the layers that are stored, with layer 0 for the controls', async () => {
  const bytes = async (settings) =>
    (await estimateProbing(checkExperiment({ ...experiment, ...settings }), '.')).total.bytes;
  const layer = await bytes({ controls: false });
  expect(await bytes({ controls: false, layers: 'all' })).toBe(3 * layer);
  // Two layers of the sample and of the renamed seventh of it, and one of the twin.
  expect(await bytes({})).toBeCloseTo((2 * (8 / 7) + 1) * layer);
});
