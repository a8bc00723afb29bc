// Models in int8: near float32, whatever the batch, and apart from it in the store.
import { seededRandom } from '@mathlens/core/random';
import { beforeEach, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { cheapestPlan } from '../src/batching/batch-plan.ts';
import { weightShapes } from '../src/fine-tuning.ts';
import {
  checkpointFingerprint,
  embed,
  openCheckpoint,
  residentEncoder,
  storeEmbeddings,
} from '../src/index.ts';
import { copyOf, saveWeights } from './folders.ts';
import { piecesOf } from './reference.ts';

beforeEach(() => {
  vi.stubEnv('MATHLENS_CACHE', scratchFolder());
});

const random = seededRandom('formulas');
const symbols = [...'abxy12+=()'];
const formulas = Array.from({ length: 30 }, (_, at) =>
  Array.from({ length: 3 + (at % 13) }, () => symbols[Math.floor(random() * symbols.length)]),
);
const options = { threads: 1, onWarning() {} };
const open = (name, arithmetic) =>
  openCheckpoint({
    folder: fixture(name),
    arithmetic,
    ...(name === 'tiny-qwen3' && { tokenizer: { folder: fixture('tiny-llama') } }),
  });
const bytesOf = (vectors) => Buffer.concat(vectors.map((one) => Buffer.from(one.slice().buffer)));

function relativeError(found, expected) {
  const [a, b] = [found, expected].map((vectors) => vectors.flatMap((one) => [...one]));
  return Math.hypot(...a.map((value, at) => value - b[at])) / Math.hypot(...b);
}

test.each(['bert', 'mpnet', 'modernbert', 'gpt2', 'qwen3'])(
  '%s is near float32, and a formula has the same bits in any batch',
  async (family) => {
    const checkpoint = await open(`tiny-${family}`, 'int8');
    const exact = await embed(await open(`tiny-${family}`), formulas, options);
    const found = await embed(checkpoint, formulas, options);
    expect(bytesOf(found[0]).equals(bytesOf(exact[0]))).toBe(true);
    expect(relativeError(found.at(-1), exact.at(-1))).toBeGreaterThan(1e-4);
    expect(relativeError(found.at(-1), exact.at(-1))).toBeLessThan(0.1);

    // Other neighbours, other places in the rows, and a second length bucket.
    const others = [[...'x'.repeat(70)], ...formulas.slice(5).reverse()];
    const again = await embed(checkpoint, others, { ...options, threads: 2 });
    const [a, b] = [again.at(-1).slice(1).reverse(), found.at(-1).slice(5)];
    expect(bytesOf(a).equals(bytesOf(b))).toBe(true);
  },
);

test('a pass in stretches, and a formula alone, give the same bits', async () => {
  const checkpoint = await open('tiny-llama', 'int8');
  const expected = (await embed(checkpoint, formulas, options)).at(-1);
  const stretched = await embed(checkpoint, formulas, { ...options, weightsGB: 1e-9 });
  expect(bytesOf(stretched.at(-1)).equals(bytesOf(expected))).toBe(true);
  const resident = residentEncoder(checkpoint, options);
  expect((await resident.embed(formulas[9]).finally(resident.release)).at(-1)).toEqual(expected[9]);
});

test('the longest formulas run in a layout of their own, and get the same bits', async () => {
  const checkpoint = await openCheckpoint({
    untrained: { blocks: 1, width: 16, seed: 0 },
    arithmetic: 'int8',
  });
  const among = (short, long) => [...short, ...long, ...new Array(9).fill(short).flat()];
  const many = among(formulas, [[...'x'.repeat(200)]]);
  const plan = cheapestPlan(await piecesOf(checkpoint, many), 1000, 16);
  expect(plan).toEqual({
    layout: [{ rows: 12, length: 64 }],
    longLayout: [{ rows: 1, length: 224 }],
  });
  const last = async (some, more) =>
    (await embed(checkpoint, some, { ...options, ...more })).at(-1);
  const [short, long] = [await last(formulas), await last([many[30]])];
  const expected = bytesOf(among(short, long));
  for (const weightsGB of [1, 1e-9])
    expect(bytesOf(await last(many, { weightsGB })).equals(expected)).toBe(true);
});

test('int8 has its own entries in the store, and naming float32 changes nothing', async () => {
  const found = [];
  for (const arithmetic of [undefined, 'float32', 'int8']) {
    const source = { folder: fixture('tiny-bert'), arithmetic };
    const { parts, model } = await storeEmbeddings(await openCheckpoint(source), formulas, options);
    found.push([parts[0].key, await checkpointFingerprint(source), model.arithmetic]);
  }
  const [plain, named, int8] = found;
  expect(named).toEqual(plain);
  expect(int8.map((value, at) => value === plain[at])).toEqual([false, false, false]);
});

test('a weight that is no number is not rounded away', async () => {
  const folder = copyOf('tiny-bert');
  const checkpoint = await openCheckpoint({ folder });
  const weights = await checkpoint.weights();
  weights.get('encoder.layer.0.attention.self.value.bias')[3] = NaN;
  await saveWeights(folder, weights, weightShapes(checkpoint.config));
  const damaged = await openCheckpoint({ folder, arithmetic: 'int8' });
  await expect(embed(damaged, formulas, options)).rejects.toThrow('Its weights are damaged.');
});

test('an unknown arithmetic and a GPU engine are refused', async () => {
  await expect(open('tiny-bert', 'int4')).rejects.toThrow(
    'There is no arithmetic "int4". Choose from float32, int8.',
  );
  await expect(
    embed(await open('tiny-bert', 'int8'), formulas, { ...options, engine: 'tfjs-gpu' }),
  ).rejects.toThrow('int8 runs only on the engine onnx-cpu');
});
