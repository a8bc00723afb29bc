import {
  copyFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fromHalf } from '@mathlens/core/safetensors';
import { beforeEach, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { dropEmbeddings, embed, loadLayer, openCheckpoint, storeEmbeddings } from '../src/index.ts';

const formulas = [['a', '+', '\\alpha'], ['x'], ['f', '(', '12', ')']];
const checkpoint = await openCheckpoint({ folder: fixture('tiny-bert') });
const shard = ({ parts }, layer) =>
  join(process.env.MATHLENS_CACHE, 'embeddings', parts[0].key, `layer-${layer}.safetensors`);

beforeEach(() => void vi.stubEnv('MATHLENS_CACHE', scratchFolder()));

test('stored vectors are the float32 ones, rounded', async () => {
  const stored = await loadLayer(await storeEmbeddings(checkpoint, formulas), 2);
  const exact = (await embed(checkpoint, formulas))[2];
  expect(stored.map((bits) => [...fromHalf(bits)])).toEqual(
    exact.map((vectors) => [...vectors].map((value) => expect.closeTo(value, 2))),
  );
});

test('the weights are loaded once, by two runs at once and a later one', async () => {
  const watched = { ...checkpoint, weights: vi.fn(checkpoint.weights) };
  const run = () => storeEmbeddings(watched, formulas);
  const [first, second] = await Promise.all([run(), run()]);
  expect([second, await run()]).toEqual([first, first]);
  expect(watched.weights).toHaveBeenCalledTimes(1);
});

test('the key follows the weights and the formulas', async () => {
  const key = async (seed, tokens) => {
    const model = await openCheckpoint({ untrained: { blocks: 1, width: 16, seed } });
    return (await storeEmbeddings(model, [tokens])).parts[0].key;
  };
  const keys = [
    await key(1, ['1', '2']),
    await key(2, ['1', '2']),
    await key(1, ['1', '3']),
    await key(1, ['12']),
  ];
  expect(new Set(keys).size).toBe(4);
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['cut short', (path) => truncateSync(path, statSync(path).size - 2)],
  ['emptied', (path) => truncateSync(path, 0)],
  ['changed', (path) => writeFileSync(path, readFileSync(path).fill(7, statSync(path).size - 2))],
  ['swapped for another layer', (path) => copyFileSync(path.replace('layer-1', 'layer-0'), path)],
])('a shard that was %s is noticed and made again', async (_, damage) => {
  const manifest = await storeEmbeddings(checkpoint, formulas);
  const whole = await loadLayer(manifest, 1);
  damage(shard(manifest, 1));
  expect(await loadLayer(manifest, 1)).toBeUndefined();
  await storeEmbeddings(checkpoint, formulas);
  expect(await loadLayer(manifest, 1)).toEqual(whole);
});

test('parts that reuse memory and are written side by side keep their own vectors', async () => {
  const many = Array.from({ length: 4500 }, (_, at) => [
    ...String(at * 7919).slice(0, 1 + (at % 5)),
  ]);
  const stored = await loadLayer(await storeEmbeddings(checkpoint, many), 1);
  const exact = (await embed(checkpoint, many))[1];
  const gaps = stored.map((bits, at) =>
    Math.max(...fromHalf(bits).map((value, i) => Math.abs(value - exact[at][i]))),
  );
  expect(gaps).toHaveLength(4500);
  expect(Math.max(...gaps)).toBeLessThan(0.005);
});

// Users' stores lie under such keys. Only a new release of ONNX Runtime is a reason to change them.
test.each([
  ['tiny-bert', 'ed71861b1cad3f2e76e4510fc70312c2bfab3afb544ffb9d622571d5bf5d3ad1'],
  ['tiny-bert-uncased', '05ca7a69781d2b770a3a6eb2df7c350f0ba46f0d06cfbda45091592c601ee88c'],
  ['tiny-roberta', 'efdc7b9845bbcf37202552f5979d50927d2d6c0ea19ed56844d3cba65b425620'],
])('%s has the key that release 0.1.0 gave it', async (name, key) => {
  const tokens = [['a', '+', '\\alpha'], ['\\text{if x}', '14', 'α'], new Array(70).fill('x')];
  const { parts } = await storeEmbeddings(await openCheckpoint({ folder: fixture(name) }), tokens);
  expect(parts[0].key).toBe(key);
});

test('the end of a layer is read without the shards before it, and all can be dropped', async () => {
  const many = Array.from({ length: 1003 }, (_, at) => [...String(at)]);
  const manifest = await storeEmbeddings(checkpoint, many);
  const other = await storeEmbeddings(checkpoint, formulas);
  const whole = await loadLayer(manifest, 1);
  expect(await loadLayer(manifest, 1, { from: 998 })).toEqual(whole.slice(998));
  rmSync(shard(manifest, 1));
  expect(await loadLayer(manifest, 1, { from: 999 })).toBeUndefined();
  for (const from of [1000, 1001, 1003])
    expect(await loadLayer(manifest, 1, { from })).toEqual(whole.slice(from));
  await dropEmbeddings(manifest);
  expect(readdirSync(join(process.env.MATHLENS_CACHE, 'embeddings'))).toEqual([other.parts[0].key]);
  await expect(dropEmbeddings({ parts: [{ key: '' }] })).rejects.toThrow('is no key of the store');
});
