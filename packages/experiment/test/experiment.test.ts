import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkFormulasIn } from '../src/preparation.ts';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { readExperiment } from '../src/index.ts';
import { planExperiment } from '../src/plan/plan.ts';

const least = 'version: 1\ndata:\n  dataset: sample\nmodels:\n  - untrained: { blocks: 2 }\n';

function read(content) {
  const path = join(scratchFolder(), 'experiment.yaml');
  writeFileSync(path, content);
  return readExperiment(path, 'e.yaml');
}
const plan = async (content) => planExperiment(await read(content), fixture(''));

test('the defaults are the fast solver at the published rank', async () => {
  expect(await read(least)).toMatchObject({
    data: { minTokens: 3, maxTokens: 64, seed: 0 },
    layers: 'all',
    seeds: [1, 2, 3],
    probe: { rank: 768, maxEpochs: 40, batchSize: 64, learningRate: 0.15 },
  });
});

test('a file from Windows reads the same', async () => {
  const saved = Buffer.from(`\uFEFF${least.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await read(saved)).toEqual(await read(least));
});

test.each([
  [`${least}layres: [1]`, 'e.yaml, line 6: unknown key "layres". Did you mean "layers"?'],
  [least.replace('models', 'modles'), 'line 4: unknown key "modles". Did you mean "models"?'],
  [
    least.replace('blocks', 'block'),
    'line 5: unknown key "models[0].untrained.block". Did you mean "blocks"?',
  ],
  [
    `${least}probe:\n  optimiser: sgd`,
    'line 7: unknown key "probe.optimiser". The keys here are solver, rank',
  ],
  [`${least}probe:\n  rank: many`, 'line 7: probe.rank: expected number'],
  [`${least}layers: 3`, 'line 6: layers: expected all, a list'],
  [`${least}layers:\n  - 1\n  - -1`, 'line 8: layers[1]: '],
  [`${least}seeds: [1, 1]`, 'a seed is listed twice'],
  [least.replace('sample', 'simple'), 'line 3: data.dataset: expected one of "math-se"'],
  [least.replace('sample', 'sample\n  train: 5'), 'give all of train, dev and test'],
  [least.replace('version: 1', 'version: 2'), 'this release reads version 1'],
  [least.replace('version: 1\n', ''), '"version" is missing'],
  [`${least}models: []`, 'line 6: Map keys must be unique'],
  [`${least}  - activations: a.npz`, 'activations go with data.formulas'],
  [`${least}  - { activations: a.npz, lowercase: true }`, 'only name and layers go with them'],
  ['# nothing', 'holds no experiment'],
])('%j is refused', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('each model gets an embedding task, and a probe task for each of its layers', async () => {
  const tasks = await plan(`${least}  - ./tiny-bert\nlayers: [2, 0]\ncontrols: false`);
  const ofModel = (slug) => [`embed-${slug}`, `probe-${slug}-layer-0`, `probe-${slug}-layer-2`];
  expect(tasks.map(({ name }) => name)).toEqual([
    'sample',
    'parse',
    ...ofModel('untrained'),
    ...ofModel('tiny-bert'),
    'aggregate',
    'report',
  ]);
});

test('a model that cannot be opened does not stop the plan', async () => {
  const names = (await plan(`${least}  - ./absent`)).map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(['probe-untrained-layer-2', 'embed-absent', 'probe-absent']),
  );
});

test("a mirror's file that has no checksum is an input of the sample", async () => {
  const mirror = scratchFolder();
  const zip = join(mirror, 'arqmath/latex_representation_v3.zip');
  mkdirSync(join(mirror, 'arqmath'));
  writeFileSync(zip, '');
  vi.stubEnv('MATHLENS_DATA', mirror);
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await plan(least.replace('sample', 'arqmath')))[0].external).toEqual({ paths: [zip] });
  expect((await plan(least))[0].external).toBeUndefined();
});

test('a layer out of range and two models of one name are refused', async () => {
  await expect(plan(`${least}layers: [3]`)).rejects.toThrow('untrained has no layer 3');
  await expect(plan(`${least}  - untrained: { seed: 1 }`)).rejects.toThrow(
    'Give one of them another name',
  );
});

test.each(readdirSync('pipelines'))('pipelines/%s is valid', async (name) => {
  expect(await readExperiment(`pipelines/${name}/experiment.yaml`)).toHaveProperty('title');
});

test('the threads are planned without their archive, and a run says how to get missing formulas', async () => {
  const folder = 'pipelines/arqmath-threads';
  const tasks = await planExperiment(await readExperiment(`${folder}/experiment.yaml`), folder);
  expect(tasks.filter(({ name }) => /^probe-[^_]*$/.test(name))).toHaveLength(4 * 13 + 23 + 31);
  const file = `version: 1\ndata: { formulas: [a.txt, b.txt], description: Ask the library. }\nmodels: [{ untrained: {} }]`;
  const files = { 'experiment.yaml': file, 'a.txt': 'x' };
  await expect(checkFormulasIn(folderWith(files))).rejects.toThrow(
    /b\.txt does not exist\..*data\.formulas.*\nAsk the library\.$/,
  );
  await expect(checkFormulasIn(folderWith({ ...files, 'b.txt': 'y' }))).resolves.toBeUndefined();
});

test('controls add the embedding layer, and an untrained twin with one seed', async () => {
  const tasks = await plan(
    `version: 1\ndata: { dataset: sample }\nmodels: [./tiny-bert]\nlayers: 2-2`,
  );
  const probes = tasks.filter(({ stage }) => stage === 'probe');
  expect(
    probes.map(({ name, settings }) => [name, settings.seeds, settings.model.source.randomWeights]),
  ).toEqual([
    ['probe-tiny-bert-layer-0', [1, 2, 3], undefined],
    ['probe-tiny-bert-layer-2', [1, 2, 3], undefined],
    ['probe-tiny-bert_untrained-layer-2', [1], 0],
  ]);
  expect(tasks.find(({ name }) => name === 'choose-tiny-bert').settings.layers).toEqual([2]);
});

test("the paper's experiment plans every layer of its 13 models without the hub, on both corpora", async () => {
  const [arqmath, math] = await Promise.all(
    ['operator-trees', 'operator-trees-math'].map((name) =>
      readExperiment(`pipelines/${name}/experiment.yaml`),
    ),
  );
  const tasks = await planExperiment(arqmath, 'pipelines/operator-trees');
  expect(tasks.filter(({ name }) => /^probe-[^_]*$/.test(name))).toHaveLength(11 * 13 + 2 * 25);
  expect(math.models).toEqual(arqmath.models);
});
