// A file of activations from `mathlens embed` to the report, all in this process.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { openTreeReader, runExperiment } from '@mathlens/experiment';
import { estimateProbing } from '@mathlens/experiment/estimate';
import { planExperiment } from '@mathlens/experiment/plan';
import { readResults } from '@mathlens/report';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createProgram } from '../packages/cli/src/program.ts';
import { checkExperiment } from '../packages/experiment/src/schema/experiment.ts';
import { fixture, scratchFolder } from './scratch.ts';
import { sampleFormulas } from './workspace.ts';

const base = scratchFolder(afterAll);
const [formulas, vectors] = [join(base, 'formulas.txt'), join(base, 'vectors.safetensors')];
const least = { version: 1, data: { formulas }, seeds: [1], probe: { rank: 4, maxEpochs: 2 } };

async function mathlens(...args) {
  let printed = '';
  const spy = vi.spyOn(process.stdout, 'write').mockImplementation((text) => {
    printed += text;
    return true;
  });
  await createProgram()
    .parseAsync(args, { from: 'user' })
    .finally(() => spy.mockRestore());
  return printed;
}

beforeAll(async () => {
  vi.stubEnv('MATHLENS_CACHE', join(base, 'cache'));
  const some = sampleFormulas.slice(0, 42);
  // Besides those of the sample: a repeat, one that does not parse, and one that is too short.
  writeFileSync(formulas, [some[5], '\\frac{', 'x', ...some].join('\n'));
  const files = ['--model', fixture('tiny-bert'), '--formulas', formulas, '--out', vectors];
  // The store's precision, so that the file holds the very numbers that the model's probes get.
  await mathlens('embed', ...files, '--dtype', 'float16');
});
afterAll(() => vi.unstubAllEnvs());

/** Only layer 2 of the exported file, scaled, and with no metadata. */
async function bareCopy(name, scale) {
  const [file, path] = [await openTensors(vectors), join(base, `${name}.safetensors`)];
  const values = (await file.floats('layer.2')).map((value) => value * scale);
  const tensors = { 'layer.7': { dtype: 'F32', shape: file.tensors.get('layer.2').shape } };
  await writeTensors(path, { tensors, metadata: {} }, (put) => put('layer.7', 0, values));
  return path;
}

test('tokens prints the formulas that embed writes, with spans that Python can slice by', async () => {
  const lines = async (...args) =>
    (await mathlens('tokens', ...args)).trim().split('\n').map(JSON.parse);
  const { metadata } = await openTensors(vectors);
  expect((await lines(formulas)).map(({ tokens }) => tokens)).toEqual(JSON.parse(metadata.tokens));
  const astral = join(base, 'astral.txt');
  writeFileSync(astral, '𝑥+\\,\\pi');
  for (const input of ['spaced', 'written']) {
    const [{ text, spans }] = await lines(astral, '--input', input);
    expect(spans.map((span) => [...text].slice(...span).join(''))).toEqual(['𝑥', '+', '\\pi']);
  }
});

test("a file from embed gets its model's scores, and the controls that need no model", async () => {
  const out = join(base, 'beside');
  const models = [{ activations: 'vectors.safetensors' }, fixture('tiny-bert')];
  await runExperiment({ ...least, models, layers: [2] }, { base, out, threads: 1 });
  const { probing, experiment } = await readResults(join(out, 'results.json'));
  const [file, model] = probing.models;
  expect(file.layers).toEqual(model.layers);
  expect(file.controls.against.map(({ name }) => name)).toEqual([
    'chain',
    'embedding',
    'controlTask',
  ]);
  expect(model.controls.against).toHaveLength(5);
  expect(experiment.models[0]).toEqual({ name: 'vectors', activations: './PATH' });
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain(
    '“same model, untrained” needs the model; “variables renamed” needs the model.',
  );
  await expect(openTreeReader(out, { model: 'vectors' })).rejects.toThrow(
    'trained on the activations vectors',
  );
});

test('probe takes a bare file with one layer, and values beyond float16', async () => {
  const [path, out] = [await bareCopy('large', 1e6), join(base, 'large')];
  const flags = '--seeds 1 --rank 4 --max-epochs 2 --depth --threads 1'.split(' ');
  const args = ['probe', '--activations', path, '--formulas', formulas, '--out', out, ...flags];
  expect(await mathlens(...args)).toContain('“embedding layer” needs layer 0');
  const [{ best, extraProbes }] = (await readResults(join(out, 'results.json'))).probing.models;
  expect(best.dspr).toMatchObject({ layer: 7, mean: expect.any(Number) });
  expect(extraProbes.depth.directed).toBeGreaterThan(0);
  await expect(mathlens(...args, '--lowercase')).rejects.toThrow('--lowercase goes with --model');
});

test('the file is an input of its task, and the estimate counts its layers', async () => {
  const experiment = checkExperiment({ ...least, models: [{ activations: vectors }] });
  const tasks = await planExperiment(experiment, base);
  expect(tasks.filter(({ stage }) => stage === 'embed')).toMatchObject([
    { external: { paths: [vectors] }, dependsOn: ['parse', 'list'] },
  ]);
  const layers = (await openTensors(vectors)).tensors.size;
  expect((await estimateProbing(experiment, base)).total.probes).toBe(layers + 1);
});
