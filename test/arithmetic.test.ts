// `--arithmetic int8` from the command line to results, saved probes and `compare`, in this process.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { listStore, pruneStore } from '@mathlens/experiment';
import { planExperiment } from '@mathlens/experiment/plan';
import { readResults } from '@mathlens/report';
import { afterAll, expect, test, vi } from 'vitest';
import { createProgram } from '../packages/cli/src/program.ts';
import { checkExperiment } from '../packages/experiment/src/schema/experiment.ts';
import { arithmeticNotes } from '../packages/report/src/probing/captions.ts';
import { runDifferences } from '../packages/report/src/results/run-differences.ts';
import { fixture, scratchFolder } from './scratch.ts';
import { sampleFormulas } from './workspace.ts';

const base = scratchFolder(afterAll);
vi.stubEnv('MATHLENS_CACHE', join(base, 'cache'));
afterAll(() => vi.unstubAllEnvs());
const [model, formulas] = [fixture('tiny-bert'), join(base, 'formulas.txt')];
writeFileSync(formulas, sampleFormulas.slice(0, 60).join('\n'));

async function mathlens(...args) {
  let printed = '';
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += text))),
    vi.spyOn(console, 'error').mockImplementation(() => {}),
  ];
  await createProgram()
    .parseAsync([...args, '--threads', '1'], { from: 'user' })
    .finally(() => spies.forEach((spy) => spy.mockRestore()));
  return printed;
}

const reading = ['--model', model, '--formulas', formulas];
const int8 = ['--arithmetic', 'int8'];
const out = join(base, 'out');
const terminal = await mathlens(
  ...['probe', ...reading, ...int8, '--layers', '2', '--seeds', '1', '--rank', '4'],
  ...['--max-epochs', '1', '--no-controls', '--out', out],
);
const results = await readResults(join(out, 'results.json'));

test('the results, the terminal and the report say that the model ran in int8', () => {
  expect(results.probing.models[0].model.arithmetic).toBe('int8');
  expect(results.experiment.arithmetic).toBe('int8');
  for (const text of [terminal, readFileSync(join(out, 'report.html'), 'utf8')])
    expect(text).toContain('The dense layers of tiny-bert ran in int8.');
});

test('a caption lists the int8 models only if another ran in float32', () => {
  const note = (...arithmetics) =>
    arithmeticNotes({
      models: arithmetics.map((arithmetic, at) => ({ model: { name: `m${at}`, arithmetic } })),
    });
  expect(note('int8', 'int8')).toEqual(['The dense layers of every model ran in int8.']);
  expect(note('int8', undefined, 'int8')).toEqual(['The dense layers of m0 and m2 ran in int8.']);
  expect(note(undefined)).toEqual([]);
});

test('compare names the arithmetic as a difference of method', () => {
  const exact = structuredClone(results);
  delete exact.probing.models[0].model.arithmetic;
  expect(runDifferences(exact, results, String)).toMatchObject({
    data: [],
    method: ['The kinds of arithmetic for tiny-bert differ: float32 in the base, and int8 now.'],
  });
  expect(runDifferences(results, results, String).method).toEqual([]);
});

test('a saved probe reads in its own arithmetic, unless it is told another', async () => {
  const tree = (...flags) => mathlens('tree', '--probe', out, '--format', 'json', ...flags, 'a+b');
  const own = await tree();
  expect(await tree(...int8)).toBe(own);
  expect(await tree('--arithmetic', 'float32')).not.toBe(own);

  await mathlens('score', '--probe', out, '--formulas', formulas);
  const stored = (await listStore()).filter(({ kind }) => kind === 'embeddings');
  expect(stored.map(({ name }) => name)).toEqual(['tiny-bert (int8)', 'tiny-bert (int8)']);
  expect(await pruneStore({ model: 'tiny-bert' })).toHaveLength(2);
});

test('a file of vectors records it', async () => {
  const path = join(base, 'vectors.safetensors');
  await mathlens('embed', ...reading, ...int8, '--out', path);
  expect(JSON.parse((await openTensors(path)).metadata.model).arithmetic).toBe('int8');
});

const probing = { version: 1, data: { formulas }, layers: [1], models: [model] };
const planOf = (keys) => planExperiment(checkExperiment({ ...probing, ...keys }), base);

test("the key reaches the twin, gives way to a model's own, and as float32 changes no task", async () => {
  const embeddings = async (keys) => (await planOf(keys)).filter(({ stage }) => stage === 'embed');
  const used = async (keys) =>
    (await embeddings(keys)).map(({ settings }) => settings.model.source.arithmetic);
  // The model, the model on renamed formulas, and the twin.
  expect(await used({ arithmetic: 'int8' })).toEqual(['int8', 'int8', 'int8']);
  const own = (arithmetic) => ({ models: [{ folder: model, arithmetic }] });
  expect(await used(own('int8'))).toEqual(['int8', 'int8', 'int8']);
  expect(await embeddings({ arithmetic: 'int8', ...own('float32') })).toEqual(await embeddings({}));
});

const premises = (kind) => ({
  version: 1,
  premises: {
    dataset: 'ps-proofwiki',
    models: [{ model: kind, encoder: { folder: model, arithmetic: 'int8' } }],
  },
});

test.each([
  [
    { ...probing, arithmetic: 'int8', engine: 'onnx-cuda' },
    'int8 runs only on the engine onnx-cpu',
  ],
  [{ ...premises('ranker'), engine: 'tfjs-gpu' }, 'int8 runs only on the engine onnx-cpu'],
  [{ ...premises('ranker'), arithmetic: 'int8' }, 'arithmetic goes with models to probe'],
  [premises('pair-classifier'), 'int8 has no gradients'],
])('an experiment that cannot run in int8 is refused (%#)', (experiment, message) => {
  expect(() => checkExperiment(experiment)).toThrow(message);
});
