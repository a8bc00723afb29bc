import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@mathlens/compute/random';
import { openCheckpoint } from '@mathlens/encoder';
import { beforeEach, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { evaluatePairs, tokenizeStatement } from '../src/index.ts';
import {
  pairClassifier,
  pairClassifierSettings,
  pairModelFormat,
  rankWithModel,
  readParameters,
  siameseModel,
  siameseSizes,
  trainPairModel,
  writeParameters,
} from '../src/neural/index.ts';

// A statement's premises are those of its kind. Half of the kinds differ only in a word, and half in a symbol.
const kinds = ['ring $x$', 'field $x$', 'set $y$', 'set $z$'];
const random = seededRandom('planted');
const filler = () => ['let', 'be', 'a', 'the'][Math.floor(4 * random())];
const statements = Array.from({ length: 120 }, (_, at) => ({
  id: `${at}`,
  text: `${filler()} ${kinds[at % 4]} ${filler()}`,
}));
const tokens = statements.map(({ text }) => tokenizeStatement(text));
const pairsOf = (from, to) =>
  Array.from({ length: to - from }, (_, i) => from + i).flatMap((conjecture) =>
    [1, 2, 3].flatMap((step) => [
      { conjecture, premise: (conjecture % 4) + 4 * step, label: 1 },
      { conjecture, premise: ((conjecture + step) % 4) + 4 * step, label: 0 },
    ]),
  );
const task = { statements, train: pairsOf(16, 80), dev: pairsOf(80, 100), test: pairsOf(100, 120) };
const settings = {
  ...siameseSizes.compact,
  width: 16,
  hidden: 8,
  epochs: 8,
  batchSize: 16,
  learningRate: 0.02,
};
const modelOf = () => siameseModel('star', { tokens, train: task.train }, settings);
const train = (splits = task, options = {}) =>
  trainPairModel(modelOf(), splits, settings, { threads: 1, ...options });

let store;
beforeEach(() => {
  vi.stubEnv('MATHLENS_CACHE', (store = scratchFolder()));
});

test('STAR learns planted premises, keeps its best epoch, and ranks them first from stored weights', async () => {
  const { scores, curve, weights } = await train();
  const { dev, test } = evaluatePairs(task, scores);
  expect(test.f1.value).toBeGreaterThan(0.95);
  expect(dev.f1.value).toBe(Math.max(...curve.map(({ devF1 }) => devF1)));

  const path = join(store, 'star.safetensors');
  await writeParameters(path, pairModelFormat, { values: weights, about: {} });
  const { values } = await readParameters(path, pairModelFormat);
  const ranked = await rankWithModel(modelOf(), values, { pairs: task.test, size: 120 });
  // A conjecture has 29 others of its kind.
  expect(Math.max(...ranked.flatMap(({ ranks }) => ranks))).toBeLessThanOrEqual(29);
});

test('a broken run resumes to the result of an unbroken one, and a damaged checkpoint is not used', async () => {
  const whole = await train();
  const breakOff = () =>
    expect(
      train(task, { onEpoch: (curve) => curve.length < 5 || JSON.parse('stop') }),
    ).rejects.toThrow(SyntaxError);
  async function resume() {
    const epochs = [];
    expect(await train(task, { onEpoch: (curve) => epochs.push(curve.length) })).toEqual(whole);
    return epochs;
  }
  await breakOff();
  expect(await resume()).toEqual([6, 7, 8]);

  await breakOff();
  const path = join(store, 'training', readdirSync(join(store, 'training'))[0]);
  const bytes = readFileSync(path);
  bytes[bytes.length - 9] ^= 1;
  writeFileSync(path, bytes);
  expect(await resume()).toHaveLength(8);
});

test('dev labels reach only the choice of epoch, and test labels nothing', async () => {
  const flipped = (pairs) => pairs.map((pair) => ({ ...pair, label: 1 - pair.label }));
  const whole = await train();
  expect(await train({ ...task, test: flipped(task.test) })).toEqual(whole);
  const losses = ({ curve }) => curve.map(({ loss }) => loss);
  expect(losses(await train({ ...task, dev: flipped(task.dev) }))).toEqual(losses(whole));
});

test('fine-tuning a pair classifier moves the encoder and lowers the loss', async () => {
  const own = { ...pairClassifierSettings, maxTokens: 32, epochs: 10, learningRate: 0.01 };
  const model = await pairClassifier(
    await openCheckpoint({ folder: fixture('tiny-bert') }),
    tokens,
    own,
  );
  const label = (pairs) => pairs.map((pair) => ({ ...pair, label: Number(pair.premise % 4 < 2) }));
  const easy = { train: label(task.train), dev: label(task.dev), test: [] };
  const { curve, weights } = await trainPairModel(model, easy, own);
  expect(curve.at(-1).loss).toBeLessThan(0.5 * curve[0].loss);
  const name = 'encoder.layer.0.attention.self.query.weight';
  expect(weights[name]).not.toEqual(model.start[name]);
});
