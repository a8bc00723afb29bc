// A family is one object and one line in the table. These tests add a toy, and change nothing else.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fixture, folderWith } from '../../../test/scratch.ts';
import { weightShapes, withVocabulary } from '../src/fine-tuning.ts';
import { embed, openCheckpoint, residentEncoder } from '../src/index.ts';
import { closeTo, saveWeights } from './folders.ts';
import { piecesOf } from './reference.ts';

vi.mock('../src/architectures/families.ts', async (table) => ({
  ...(await table()),
  toy_net: (await import('./toy-family.ts')).toy,
}));

const width = 4;

function toySource(config = {}) {
  const content = { model_type: 'toy_net', depth: 2, size: width, pieces: 400, ...config };
  const folder = folderWith({ 'config.json': JSON.stringify(content) });
  return { folder, tokenizer: { folder: fixture('tiny-bert') } };
}

/** The toy's layers for one text, each a list of rows, in plain arithmetic. */
function toyLayers(weights, ids) {
  const rowOf = (name, row) => [...weights.get(name).subarray(row * width, (row + 1) * width)];
  const sum = (rows) => rows.reduce((a, b) => a.map((x, at) => x + b[at]));
  const layers = [ids.map((id) => rowOf('table', id))];
  for (const mix of ['mix.0', 'mix.1']) {
    const states = layers.at(-1);
    const values = states.map((row) => sum(row.map((x, at) => rowOf(mix, at).map((w) => x * w))));
    const meanUpTo = (place) => sum(values.slice(0, place + 1)).map((x) => x / (place + 1));
    layers.push(states.map((row, place) => sum([row, meanUpTo(place)])));
  }
  layers.push(layers.pop().map((row) => row.map((x, at) => x * weights.get('gain')[at])));
  return layers;
}

test('a new family is read from a checkpoint, and embeds in batches and one at a time', async () => {
  const source = toySource();
  const twin = await openCheckpoint({ ...source, randomWeights: 1 });
  const weights = (await twin.weights()).set('gain', Float32Array.of(1, -2, 3, 0.5));
  const prefixed = (map) => new Map([...map].map(([name, value]) => [`body.${name}`, value]));
  await saveWeights(source.folder, prefixed(weights), prefixed(weightShapes(twin.config)));

  const checkpoint = await openCheckpoint(source);
  expect(await checkpoint.info()).toMatchObject({ architecture: 'toy_net', blocks: 2, width });
  // Each token is one piece, and the long formula brings a second length bucket.
  const formulas = [...new Array(12).fill([...'a+b=c']), [...'x+'.repeat(35)], [...'y=x']];
  const layers = await embed(checkpoint, formulas);
  const resident = residentEncoder(checkpoint);
  for (const [at, { ids }] of (await piecesOf(checkpoint, formulas)).entries()) {
    const expected = toyLayers(weights, ids).map((rows) => closeTo(rows.slice(1, -1).flat()));
    expect(layers.map((layer) => [...layer[at]])).toEqual(expected);
    expect((await resident.embed(formulas[at])).map((layer) => [...layer])).toEqual(expected);
  }
  await resident.release();
});

test("a new family's twin starts as its initializers say", async () => {
  const twin = await openCheckpoint({ ...toySource({ size: 64 }), randomWeights: 1 });
  const weights = await twin.weights();
  const deviation = (values) => Math.sqrt(values.reduce((a, x) => a + x * x, 0) / values.length);
  expect([deviation(weights.get('table')), deviation(weights.get('mix.1'))]).toEqual(
    closeTo([1, 0.3], 1),
  );
  expect(new Set(weights.get('gain'))).toEqual(new Set([2]));
});

test("fine-tuning keeps the used rows of a new family's vocabulary", async () => {
  const twin = await openCheckpoint({ ...toySource(), randomWeights: 1 });
  const all = await twin.weights();
  const { config, weights } = withVocabulary(twin.config, all, [7, 3]);
  expect(weightShapes(config).get('table')).toEqual([2, width]);
  expect(toyLayers(weights, [1, 0, 1])).toEqual(toyLayers(all, [3, 7, 3]));
});

test('a new family is known by its class, and is named in errors', async () => {
  const byClass = toySource({ model_type: undefined, architectures: ['ToyNetForCausalLM'] });
  expect((await openCheckpoint(byClass)).config.architecture).toBe('toy_net');
  await expect(openCheckpoint(toySource({ depth: 0 }))).rejects.toThrow(
    'depth in its config.json is 0',
  );
  await expect(openCheckpoint(toySource({ model_type: 't5' }))).rejects.toThrow(
    /Only these can be run: .*toy_net/,
  );
});

test('a config is read, with every family loaded, without tfjs or ONNX Runtime', () => {
  const script = join(folderWith(), 'open.mts');
  writeFileSync(
    script,
    `import { createRequire } from 'node:module';
    import { openCheckpoint } from '${new URL('../src/model.ts', import.meta.url)}';
    const { config } = await openCheckpoint({ folder: process.argv[2] });
    const loaded = () => Object.keys(createRequire(import.meta.url).cache)
      .some((path) => /@tensorflow|onnxruntime/.test(path));
    const before = loaded();
    await import('${new URL('../src/architectures/operations.ts', import.meta.url)}');
    console.log(JSON.stringify([config.blocks, before, loaded()]));`,
  );
  const output = execFileSync(process.execPath, [
    '--import',
    'tsx',
    script,
    fixture('tiny-albert'),
  ]);
  expect(JSON.parse(output)).toEqual([6, false, true]);
});
