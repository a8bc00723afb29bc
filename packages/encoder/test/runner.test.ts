// Large models: a pass in stretches, a choice of layers, and values beyond float16.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromHalf, openTensors } from '@mathlens/core/safetensors';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { weightShapes } from '../src/fine-tuning.ts';
import {
  embed,
  exportEmbeddings,
  loadLayer,
  loadVectors,
  openCheckpoint,
  residentEncoder,
  storeEmbeddings,
} from '../src/index.ts';
import { saveWeights } from './folders.ts';
import { piecesOf } from './reference.ts';

vi.mock('../src/architectures/families.ts', async (table) => ({
  ...(await table()),
  toy: (await import('./toy-family.ts')).toy,
}));

beforeEach(() => {
  vi.stubEnv('MATHLENS_CACHE', scratchFolder());
  vi.stubEnv('MATHLENS_WEIGHTS_GB', '');
});

// Two batches, with two length buckets.
const formulas = [[...'x'.repeat(70)], ...new Array(150).fill(['a', '+', '\\alpha']), ['y']];
const tiny = { weightsGB: 1e-9, threads: 1, onWarning() {} };
const whole = { threads: 1, onWarning() {} };
const bytesOf = (layers) =>
  Buffer.concat(layers.flat().map((one) => Buffer.from(one.slice().buffer)));
const folderOf = ({ parts }) => join(process.env.MATHLENS_CACHE, 'embeddings', parts[0].key);

function toySource(depth) {
  const config = JSON.stringify({ model_type: 'toy', depth, size: 4, pieces: 400 });
  const tokenizer = { folder: fixture('tiny-bert') };
  return { folder: folderWith({ 'config.json': config }), tokenizer };
}

async function watched(source) {
  const checkpoint = await openCheckpoint(source);
  return { ...checkpoint, weights: vi.fn(checkpoint.weights) };
}

test.each([
  ['Llama', { folder: fixture('tiny-llama') }],
  ['GPT-2', { folder: fixture('tiny-gpt2') }],
  ['a PyTorch file', { folder: fixture('tiny-bert-stream') }],
  ['shared blocks', { folder: fixture('tiny-albert') }],
  ['a twin', { folder: fixture('tiny-modernbert'), randomWeights: 3 }],
  ['the built-in model', { untrained: { blocks: 2, width: 16, seed: 0 } }],
])('a pass in stretches gives the bits of one graph, for %s', async (_, source) => {
  const checkpoint = await openCheckpoint(source);
  const expected = bytesOf(await embed(checkpoint, formulas, whole));
  expect(bytesOf(await embed(checkpoint, formulas, tiny)).equals(expected)).toBe(true);
});

test.each([undefined, 0])(
  'only the used rows of a table are read, with the seed %s',
  async (seed) => {
    // Rows of four numbers begin inside the blocks of the twin's cipher.
    const source = seed === undefined ? { folder: fixture('tiny-bert') } : toySource(1);
    const checkpoint = await openCheckpoint({ ...source, randomWeights: seed });
    const { width } = checkpoint.config;
    const [[name, table]] = await checkpoint.weights();
    const rows = [0, 3, 8].flatMap((id) => [...table.subarray(id * width, (id + 1) * width)]);
    expect([...(await checkpoint.weights({ to: 0, pieces: [0, 3, 8] })).get(name)]).toEqual(rows);
  },
);

test('each weight is read once for all batches, a few blocks at a time, up to the highest layer', async () => {
  const checkpoint = await watched({ ...toySource(9), randomWeights: 0 });
  // A block has 64 bytes, and a stretch takes a quarter of the budget.
  vi.stubEnv('MATHLENS_WEIGHTS_GB', '0.0000008');
  const layers = await embed(checkpoint, formulas, { threads: 1, layers: [7, 2] });
  const read = await Promise.all(checkpoint.weights.mock.results.map(({ value }) => value));
  expect(read.map((weights) => [...weights.keys()].join())).toEqual([
    'table',
    'mix.0,mix.1,mix.2',
    'mix.3,mix.4,mix.5',
    'mix.6',
  ]);
  const all = await embed(checkpoint, formulas, { threads: 1, weightsGB: 1 });
  expect(checkpoint.weights).toHaveBeenCalledTimes(5);
  expect(layers).toEqual(all.map((layer, at) => ([2, 7].includes(at) ? layer : [])));
  vi.stubEnv('MATHLENS_WEIGHTS_GB', 'much');
  await expect(embed(checkpoint, formulas)).rejects.toThrow('MATHLENS_WEIGHTS_GB is much');
});

test('only the layers asked for are stored, as the same shards under the same manifest', async () => {
  const checkpoint = await watched({ folder: fixture('tiny-bert') });
  const all = await storeEmbeddings(checkpoint, formulas, whole);
  const shards = () =>
    readdirSync(folderOf(all)).map((name) => [
      name,
      readFileSync(join(folderOf(all), name), 'hex'),
    ]);
  const expected = shards();
  vi.stubEnv('MATHLENS_CACHE', scratchFolder());
  expect(await storeEmbeddings(checkpoint, formulas, { ...whole, layers: [1] })).toEqual(all);
  expect(checkpoint.weights).toHaveBeenLastCalledWith({ to: 1 });
  expect(shards()).toEqual([expected[1]]);
  expect(await storeEmbeddings(checkpoint, formulas, tiny)).toEqual(all);
  expect(shards()).toEqual(expected);
});

test('an export and a resident encoder give just their layers', async () => {
  const checkpoint = await watched({ folder: fixture('tiny-bert') });
  const path = join(scratchFolder(), 'out.safetensors');
  await exportEmbeddings(checkpoint, [formulas[1]], { ...tiny, path, layers: [1] });
  const file = await openTensors(path);
  expect([...file.tensors.keys()]).toEqual(['layer.1']);
  const resident = residentEncoder(checkpoint, { layers: [1] });
  const layers = await resident.embed(formulas[1]).finally(resident.release);
  const expected = [...(await file.floats('layer.1'))].map((value) => expect.closeTo(value, 4));
  expect(layers.map((layer) => [...layer])).toEqual([[], expected, []]);
  expect(checkpoint.weights).toHaveBeenLastCalledWith({ to: 1 });
  await expect(embed(checkpoint, formulas, { layers: [3] })).rejects.toThrow('has no layer 3');
});

describe('a huge state', () => {
  /** A model whose layer 0 is its table, in which one piece of `z`'s input has a huge row. */
  async function withHugePiece(place) {
    const source = toySource(1);
    const twin = await openCheckpoint({ ...source, randomWeights: 0 });
    const [weights, [{ ids }]] = [await twin.weights(), await piecesOf(twin, [['z']])];
    weights.get('table').set([3e7, -7e4, 1000, 5], 4 * ids[place]);
    await saveWeights(source.folder, weights, weightShapes(twin.config));
    return openCheckpoint(source);
  }
  const versionOf = async (key) => {
    const path = join(folderOf({ parts: [{ key }] }), 'layer-0.safetensors');
    return (await openTensors(path)).metadata.version;
  };
  /** The largest error, as a share of its own value. Rounding to float16 is at most 2 ** -11. */
  const relativeError = (found, exact) =>
    Math.max(...exact.flatMap((one, at) => [...one].map((x, i) => Math.abs(found[at][i] / x - 1))));

  test('of a token is stored in float32, and its part is read together with the others', async () => {
    const checkpoint = await withHugePiece(1);
    const many = [...new Array(1000).fill(['a']), ['a', 'z', 'b']];
    const manifest = await storeEmbeddings(checkpoint, many, { layers: [0] });
    expect(await Promise.all(manifest.parts.map(({ key }) => versionOf(key)))).toEqual(['1', '2']);
    const [exact] = await embed(checkpoint, many, { layers: [0] });
    expect(exact[1000][4]).toBe(3e7);
    expect(relativeError(await loadVectors(manifest, 0), exact)).toBeLessThan(5e-4);
    await expect(loadLayer(manifest, 0)).rejects.toThrow('loadVectors');
    const options = { path: join(scratchFolder(), 'out'), precision: 'float16' };
    await expect(exportEmbeddings(checkpoint, [['z']], options)).rejects.toThrow('--dtype float32');
  });

  test('of the first piece neither counts nor reaches a token', async () => {
    const checkpoint = await withHugePiece(0);
    const written = { text: 'ab', tokens: ['a', 'b'], spans: [0, 1].map((at) => [at, at + 1]) };
    for (const formula of [['a', 'b'], written]) {
      const manifest = await storeEmbeddings(checkpoint, [formula], { layers: [0] });
      const [exact] = await embed(await withHugePiece(1), [formula], { layers: [0] });
      const stored = (await loadLayer(manifest, 0)).map(fromHalf);
      expect(relativeError(stored, exact)).toBeLessThan(5e-4);
    }
  });
});
