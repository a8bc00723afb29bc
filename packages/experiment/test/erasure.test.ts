import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tokenTree } from '@mathlens/corpus';
import { operatorTree } from '@mathlens/latex';
import { readResults } from '@mathlens/report/results';
import { afterAll, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { measureErasure } from '../src/erasure/measure.ts';
import { kindsOf } from '../src/erasure/token-kinds.ts';
import { runExperiment } from '../src/index.ts';
import { estimateProbing } from '../src/plan/estimate.ts';
import { checkExperiment } from '../src/schema/experiment.ts';
import { plantedFormulas, savePlantedModel } from './planted-model.ts';

const folder = scratchFolder(afterAll);
vi.stubEnv('MATHLENS_CACHE', join(folder, 'store'));
const formulas = join(folder, 'formulas.conllu');
writeFileSync(formulas, plantedFormulas(260));

async function run(name, models, erase, more) {
  const out = join(folder, name);
  const data = { formulas, train: 150, dev: 20, test: 60 };
  const probing = { layers: [1], seeds: [1], probe: { rank: 7, maxEpochs: 8 }, controls: false };
  const experiment = { version: 1, data, models, ...probing, extraProbes: { erase }, ...more };
  await runExperiment(experiment, { out, threads: 1 });
  return { out, models: (await readResults(join(out, 'results.json'))).probing.models };
}

const user = await savePlantedModel(join(folder, 'user'), true);
const ignorer = await savePlantedModel(join(folder, 'ignorer'), false);
const warnings = vi.spyOn(console, 'error').mockImplementation(() => {});
const { out, models } = await run('planted', [user, ignorer, fixture('tiny-bert')], true);
const warned = warnings.mock.calls.flat();
warnings.mockRestore();
const effectsOn = ({ extraProbes }, kind) =>
  extraProbes.erase.kinds.find((one) => one.kind === kind).effects;

test('both planted models hold the tree, and erasure removes it', () => {
  for (const { extraProbes } of models.slice(0, 2)) {
    const { nothing, probe, matched } = extraProbes.erase.removals;
    expect(nothing.retrained.uuas).toBeGreaterThan(0.99);
    expect(probe.retrained.uuas).toBeLessThan(0.65);
    expect(matched.variance).toBeCloseTo(probe.variance, 3);
  }
});

test('a planted dependence is found, on the tokens where it was planted', () => {
  expect(effectsOn(models[0], 'closing brackets').matched.excess.low).toBeGreaterThan(2);
  expect(effectsOn(models[0], 'variables').matched.excess.low).toBeLessThan(0);
  const [claim, evidence] = models[0].studies[0].finding;
  expect(claim).toContain('harms the predictions of user more than');
  expect(evidence).toMatch(/clearly above 0 on closing brackets \([^)]*\)\./);
});

test('none is found in a model that holds the tree and ignores it', () => {
  expect(effectsOn(models[1], 'all').matched.excess.low).toBeLessThan(0);
  expect(effectsOn(models[1], 'closing brackets').probe.rise.low).toBeLessThan(0);
  expect(models[1].studies[0].finding.join(' ')).not.toMatch(/ignorer more than|clearly above/);
});

test('erasure.csv has a row for each condition and kind', () => {
  const [header, ...rows] = readFileSync(join(out, 'erasure.csv'), 'utf8').trim().split(/\r?\n/);
  expect(header).toMatch(/^model,layer,condition,kind,.*,loss,.*rise_low/);
  expect(rows.map((row) => row.split(',', 4).join())).toEqual(
    ['user', 'ignorer'].flatMap((model) =>
      ['all', 'closing brackets', 'variables'].flatMap((kind) =>
        ['nothing', 'probe', 'random', 'matched'].map((one) => `${model},1,${one},${kind}`),
      ),
    ),
  );
});

test('the report gives the finding of each model, and not only of the best', () => {
  const page = readFileSync(join(out, 'report.html'), 'utf8');
  for (const { studies } of models.slice(0, 2)) expect(page).toContain(studies[0].finding[0]);
});

test('the estimate counts the four probes and the losses of erasure', async () => {
  const experiment = { version: 1, data: { formulas }, models: [user], controls: false };
  const cost = async (extraProbes) =>
    (await estimateProbing(checkExperiment({ ...experiment, extraProbes }), folder)).total;
  const [plain, probing, erasing] = [
    await cost({}),
    await cost({ ranks: [1, 2, 3, 4] }),
    await cost({ erase: true }),
  ];
  expect(erasing.probes).toBe(plain.probes + 4);
  expect(erasing.seconds).toBeGreaterThan(probing.seconds);
});

test('a model with no head is warned of, and the report says so', () => {
  expect(warned).toContainEqual(expect.stringContaining('tiny-bert has no language-model head'));
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain(
    'Erasure did not run. tiny-bert',
  );
});

test('with a rank of 0 every condition has the loss of transformers', async () => {
  const reference = JSON.parse(readFileSync(fixture('tiny-heads/losses.json'), 'utf8'));
  const trees = reference.formulas.map((tokens) => tokenTree(operatorTree(tokens.join(' '))));
  const splits = (each) => ({ train: each, dev: each, test: each });
  for (const name of ['tiny-gpt2', 'tiny-roberta']) {
    const subject = {
      ...{ layer: 1, seeds: [1], engine: { threads: 1 }, trees: splits(trees), progress() {} },
      source: { folder: fixture(name), repeated: true },
      formulas: async () => splits(reference.formulas),
      training: () => ({ threads: 1, settings: { rank: 2, maxEpochs: 1 } }),
    };
    const losses = reference.cases.find((one) => one.folder === name).losses.flat();
    const [{ pieces, effects }] = (await measureErasure(subject, 0)).kinds;
    expect(pieces).toBe(losses.length);
    for (const { loss } of Object.values(effects))
      expect(loss).toBeCloseTo(losses.reduce((a, b) => a + b) / pieces, 4);
  }
});

test.each([
  [fixture('tiny-bert'), true, /no language-model head.*leave out --erase/],
  [{ untrained: {} }, true, /it was never trained/],
  [{ activations: fixture('activations/float16.npz') }, true, /is a file of activations/],
  [fixture('tiny-gpt2'), 16, /has 16 dimensions/],
])('a run in which no model can be erased stops before its work: %#', async (model, rank, why) => {
  await expect(run('refused', [model], rank)).rejects.toThrow(why);
});

test('closing brackets are told from opening ones, bars included', () => {
  const tree = tokenTree(
    operatorTree(String.raw`\left[ ||a| - |b|| \right) + \langle \{ x \} \rangle`),
  );
  const closing = kindsOf(tree).flatMap((kind, at) => (kind === 'closing brackets' ? [at] : []));
  expect(closing).toEqual([4, 8, 9, 10, 15, 16]);
});
