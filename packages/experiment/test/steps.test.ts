import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { checkpointFingerprint } from '@mathlens/encoder/model';
import { compareResults } from '@mathlens/report/compare';
import { readResults } from '@mathlens/report/results';
import { stepsOf } from '@mathlens/report/steps';
import { reportText } from '@mathlens/report/text';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { openTreeReader, runExperiment } from '../src/index.ts';
import { estimateProbing } from '../src/plan/estimate.ts';
import { modelsInUse, namedModels } from '../src/plan/models.ts';
import { planExperiment } from '../src/plan/plan.ts';
import { locatedModel } from '../src/plan/task.ts';
import { checkExperiment } from '../src/schema/experiment.ts';

function save(base, step, model = 'tiny-bert') {
  const folder = join(base, `run/checkpoint-${step}`);
  cpSync(fixture(model), folder, { recursive: true });
  writeFileSync(join(folder, 'trainer_state.json'), '{}');
}

/** A folder that holds `run`, as a Trainer leaves it. */
function trained(...steps) {
  const base = scratchFolder();
  for (const step of steps) save(base, step);
  onTestFinished(() => vi.unstubAllEnvs());
  return base;
}

const experimentOf = (...models) =>
  checkExperiment({ version: 1, data: { dataset: 'sample' }, models, layers: [1] });
const stepsIn = (base, entry) => namedModels(experimentOf(entry), base).map(({ step }) => step);

test('a folder that also holds a final model is that model, unless steps are asked for', () => {
  const base = trained(1000, 90, 200);
  expect(stepsIn(base, 'run')).toEqual([90, 200, 1000]);
  cpSync(fixture('tiny-bert'), join(base, 'run'), { recursive: true });
  expect(stepsIn(base, 'run')).toEqual([undefined]);
  expect(stepsIn(base, { folder: 'run', steps: 'all' })).toEqual([90, 200, 1000]);
  expect(stepsIn(base, { folder: 'run', steps: [1000, 90] })).toEqual([90, 1000]);
  expect(() => stepsIn(base, { folder: 'run', steps: [7] })).toThrow(
    'has no checkpoint-7. Its steps are 90, 200, 1000.',
  );
});

test.each([
  ['trainer_state.json', 'trainer_state.json'],
  ['model.safetensors', 'weights'],
  ['config.json', 'config.json'],
])('a checkpoint without its %s is left out, and named', (file, lacks) => {
  const base = trained(1, 2);
  rmSync(join(base, 'run/checkpoint-2', file));
  const fault = `checkpoint-2 of run has no ${lacks}, so it is not fully written`;
  expect(namedModels(experimentOf('run'), base)).toMatchObject([
    { step: 1, run: { notices: [`${fault}, and was left out.`] } },
  ]);
  expect(() => stepsIn(base, { folder: 'run', steps: [2] })).toThrow(fault);
});

test('revisions are steps, by their names or as they are told', () => {
  const sources = (revisions) =>
    namedModels(experimentOf({ id: 'lab/m', revisions }), '.').map(({ slug, source }) => [
      slug,
      source.revision,
    ]);
  expect(sources(['step20', 'step3'])).toEqual([
    ['lab-m_step-3', 'step3'],
    ['lab-m_step-20', 'step20'],
  ]);
  expect(sources({ 0: 'start', 500: 'main' })[1]).toEqual(['lab-m_step-500', 'main']);
  expect(() => experimentOf({ folder: 'run', revisions: ['a'] })).toThrow('go with an id');
  expect(() => experimentOf({ id: 'lab/m', steps: 'all' })).toThrow('go with a folder');
});

test('a new checkpoint, in place of the oldest, changes no task of the others or of the twin', async () => {
  const base = trained(1, 2);
  async function planned() {
    const tasks = await planExperiment(experimentOf('run'), base);
    for (const task of tasks.filter(({ stage }) => stage === 'embed'))
      task.fingerprint = await checkpointFingerprint(locatedModel(task.external.model, base));
    return tasks;
  }
  const before = await planned();
  expect(before.filter(({ name }) => /^embed.*untrained/.test(name))).toHaveLength(1);
  save(base, 3);
  rmSync(join(base, 'run/checkpoint-1'), { recursive: true });
  const changed = (await planned())
    .filter((task) => !before.some((old) => isDeepStrictEqual(old, task)))
    .map(({ name }) => name);
  expect(changed).toContain('embed-run_step-3');
  expect(changed.filter((name) => !name.includes('run_step-3'))).toEqual(['aggregate']);
});

test('a run is left out whole or by step, and its estimate counts one twin', async () => {
  const base = trained(1, 2, 3);
  const experiment = experimentOf('run', 'run/checkpoint-1');
  const [run, one] = (await estimateProbing(experiment, base)).models;
  // Three seeds and the control task for each step, and one probe and the control task for the twin.
  expect([run, one]).toMatchObject([{ name: 'run, 3 steps', probes: 14 }, { probes: 6 }]);
  vi.stubEnv('MATHLENS_WITHOUT', 'run');
  expect(modelsInUse(experiment, base)).toMatchObject({
    models: [{ slug: 'checkpoint-1' }],
    without: [{ slug: 'run' }],
  });
  vi.stubEnv('MATHLENS_WITHOUT', 'run-step-3');
  const tasks = await planExperiment(experiment, base);
  expect(tasks.map(({ name }) => name)).toContain('embed-run_untrained');
  expect(tasks.at(-2).settings.probing.without).toEqual(['run (step 3)']);
});

test('a run reaches the tables, the report, compare and tree', { timeout: 120_000 }, async () => {
  const base = trained(5);
  save(base, 40, 'tiny-adapters/patterns');
  const config = join(base, 'run/checkpoint-40/adapter_config.json');
  const named = JSON.stringify(fixture('tiny-bert'));
  writeFileSync(config, readFileSync(config, 'utf8').replace('"lab/tiny-bert"', named));
  mkdirSync(join(base, 'run/checkpoint-80'));
  vi.stubEnv('MATHLENS_CACHE', join(base, 'store'));
  const out = join(base, 'out');
  await runExperiment(
    {
      version: 1,
      data: { dataset: 'sample', train: 20, dev: 10, test: 10, maxTokens: 8 },
      models: ['run'],
      layers: [0],
      seeds: [1],
      probe: { rank: 4, maxEpochs: 1 },
    },
    { base, out, threads: 1 },
  );
  const results = await readResults(join(out, 'results.json'));
  const [first, last] = stepsOf(results.probing.models[0]);
  expect([first.model, last.model]).toMatchObject([
    { name: 'run', step: 5 },
    { name: 'run', step: 40, adapter: { base: { name: 'tiny-bert' } } },
  ]);
  expect(last.sinceFirst.uuas.value).toBeCloseTo(last.best.uuas.mean - first.best.uuas.mean, 6);
  expect(checkExperiment(results.experiment).models).toEqual([
    { name: 'run', folder: './PATH', steps: [5, 40] },
  ]);
  const read = (file) => readFileSync(join(out, file), 'utf8');
  for (const file of ['best', 'layers', 'runs', 'controls', 'breakdowns'])
    expect(read(`${file}.csv`)).toMatch(/^model,step,.*\nrun,5,[^]*\nrun,40,/);
  expect(read('figures/training.svg')).toContain('run, untrained');
  expect(read('report.html')).toMatch(/UUAS goes from .* at step 5 to .* at step 40/);
  expect(reportText(results)).toMatch(/^run over training[^]*checkpoint-80 of run has no config/);

  const withModel = (model) => ({ ...results, probing: { ...results.probing, models: [model] } });
  const verdicts = (other) =>
    compareResults(withModel(other), results)
      .changes.filter(({ figure }) => figure === 'best layer, UUAS')
      .map(({ model, verdict }) => `${model}: ${verdict}`);
  expect(verdicts(first)).toEqual(['run (step 5): within', 'run (step 40): new']);
  const final = { ...last, earlier: undefined, model: { ...last.model, step: undefined } };
  expect(verdicts(final)).toEqual(['run: within']);

  const opened = async (choice) => (await openTreeReader(out, choice)).model.name;
  expect(await opened()).toBe('checkpoint-40');
  expect(await opened({ step: 5, model: join(base, 'run') })).toBe('checkpoint-5');
  await expect(opened({ step: 6 })).rejects.toThrow('run has no step 6. Its steps are 5, 40.');
});
