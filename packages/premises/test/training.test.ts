import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openCheckpoint } from '@mathlens/encoder';
import { beforeEach, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { evaluatePairs } from '../src/index.ts';
import {
  pairClassifier,
  pairClassifierSettings,
  pairModelFormat,
  rankWithModel,
  readParameters,
  siameseModel,
  trainPairModel,
  writeParameters,
} from '../src/neural/index.ts';
import { settings, task, tokens } from './planted.ts';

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

test('the whole network starts from what pretraining learnt, and a broken run resumes to the same', async () => {
  const own = {
    ...settings,
    contrast: 0.25,
    tokenDropout: 0.1,
    pretrainEpochs: 8,
    pretrainRate: 0.02,
    epochs: 2,
    learningRate: 1e-6,
  };
  const run = (options) =>
    trainPairModel(siameseModel('star', { tokens, train: task.train }, own), task, own, options);
  const whole = await run();
  expect([whole.pretraining.length, whole.curve.length]).toEqual([8, 2]);
  expect(evaluatePairs(task, whole.scores).test.f1.value).toBeGreaterThan(0.95);
  expect(whole.weights['lstm.recurrent'].some(Boolean)).toBe(true);
  await expect(run({ onEpoch: () => JSON.parse('stop') })).rejects.toThrow(SyntaxError);
  const epochs = [];
  expect(await run({ onEpoch: (curve) => epochs.push(curve.length) })).toEqual(whole);
  expect(epochs).toEqual([2]);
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
