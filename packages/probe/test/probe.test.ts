import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { adamScalars } from '@mathlens/compute';
import { seededRandom, shuffled } from '@mathlens/core/random';
import { treeDistances } from '@mathlens/latex';
import { describe, expect, test } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { probeEngine } from '../src/solvers/engine.ts';
import { chainBaseline, readProbe, score, trainProbes, writeProbe } from '../src/index.ts';
import { distanceLoss } from '../src/scores/metrics.ts';
import { scheduleAfter } from '../src/solvers/schedule.ts';
import { probeSettings } from '../src/settings.ts';
import { inverseRoot } from '../src/solvers/whitening.ts';
import { splits, width } from './planted.ts';

const { metrics, training } = JSON.parse(readFileSync(fixture('probe.json'), 'utf8'));
const near = ({ uuas, dspr }) => ({
  uuas: expect.closeTo(uuas, 12),
  dspr: expect.closeTo(dspr, 12),
});

describe('scores', () => {
  test.each(['distinct', 'tied'])('of %s distances equal those from SciPy', (kind) => {
    const predictions = metrics.heads.map((heads, i) => ({
      heads,
      distances: metrics[kind].distances[i],
    }));
    expect(score(predictions)).toEqual(near(metrics[kind]));
  });

  test('of the chain equal those from SciPy', () => {
    expect(chainBaseline(metrics.heads.map((heads) => ({ heads })))).toEqual(near(metrics.chain));
  });

  test('are null where no formula counts', () => {
    expect(chainBaseline([{ heads: [2, 0, 2] }])).toEqual({ uuas: 1, dspr: null });
    expect(chainBaseline([{ heads: [0] }])).toEqual({ uuas: null, dspr: null });
  });
});

test('losses and Adam steps equal those from PyTorch', async () => {
  const { width, rank, start, rates } = training;
  const batch = training.examples.map(({ heads, vectors }) => ({
    heads,
    vectors: Float32Array.from(vectors),
    gold: treeDistances(heads),
  }));
  const engine = probeEngine({ width, rank, precision: 'float32' }, { threads: 1 });
  const zeros = new Float32Array(start.length);
  let state = { weights: Float32Array.from(start), momentum: zeros, secondMoment: zeros };
  for (const [step, rate] of rates.entries()) {
    const loss = distanceLoss(
      await engine.predict(state.weights, batch),
      batch.map(({ gold }) => gold),
    );
    expect(loss).toBeCloseTo(training.losses[step], 5);
    state = await engine.step(state, batch, adamScalars(rate, step + 1));
  }
  expect([...state.weights]).toEqual(training.end.map((value) => expect.closeTo(value, 6)));
});

test.each([
  [[], { rateFactor: 1, best: 0, stop: false }],
  [[3, 2, 1], { rateFactor: 1, best: 2, stop: false }],
  [[3, 4, 3.5, 2], { rateFactor: expect.closeTo(0.01, 9), best: 3, stop: false }],
  [[1, 0.99999, 0.99998, 0.99997, 0.99996], { rateFactor: 1, best: 0, stop: false }],
  [[1, 0.99999, 0.99998, 0.99997, 0.99996, 0.99995], { rateFactor: 1, best: 0, stop: true }],
])('the schedule after dev losses %j', (losses, schedule) => {
  expect(scheduleAfter(losses)).toEqual(schedule);
});

test('the inverse root squares to the inverse', async () => {
  // With the damping this is [[5, 4], [4, 5]], the square of [[2, 1], [1, 2]].
  const inverse = await inverseRoot(Float32Array.of(4, 4, 4, 4), 1, { threads: 1 });
  expect([...inverse]).toEqual([2, -1, -1, 2].map((value) => expect.closeTo(value / 3, 3)));
});

test.each([
  [{}, { solver: 'fast', batchSize: 64 }],
  [
    { rank: 8, solver: undefined },
    { solver: 'fast', rank: 8 },
  ],
  [{ solver: 'reference' }, { solver: 'reference', batchSize: 20, learningRate: 0.001 }],
  [{ learningRate: 0.01 }, { solver: 'reference', batchSize: 20, learningRate: 0.01 }],
  [
    { solver: 'fast', batchSize: 8 },
    { solver: 'fast', batchSize: 8, learningRate: 0.15 },
  ],
])('the settings %j mean %j', (given, meant) => {
  expect(probeSettings(given)).toMatchObject(meant);
});

test('the fast solver reaches the same loss whatever the scale and offset of the vectors', async () => {
  const data = splits();
  const moved = (examples) =>
    examples.map(({ heads, vectors }) => ({ heads, vectors: vectors.map((x) => 300 * x + 1000) }));
  const lossOf = async (examples, settings) =>
    (await trainProbes(examples, { threads: 1, settings }))[0].run.dev.loss;
  const reference = await lossOf(data, { solver: 'reference', rank: 24, learningRate: 0.02 });
  const fast = await lossOf(data, { rank: 200 });
  expect(fast).toBeLessThan(reference);
  const { train, dev, test } = data;
  expect(await lossOf({ train: moved(train), dev: moved(dev), test }, { rank: 200 })).toBeCloseTo(
    fast,
    2,
  );
});

test('the fast solver finds planted trees beside a dimension with values beyond float16', async () => {
  const random = seededRandom('massive');
  const withMassive = ({ heads, vectors }) => ({
    heads,
    vectors: Float32Array.from(
      heads.flatMap((_, at) => [
        ...vectors.subarray(at * width, (at + 1) * width),
        random() < 0.1 ? 3e5 : 0,
      ]),
    ),
  });
  const data = Object.entries(splits()).map(([name, split]) => [name, split.map(withMassive)]);
  const options = { threads: 1, settings: { rank: 24 } };
  const [{ run }] = await trainProbes(Object.fromEntries(data), options);
  expect(run.test.uuas).toBeGreaterThan(0.9);
});

describe.each([{ solver: 'reference', learningRate: 0.02 }, { solver: 'fast' }])(
  '$solver: planted trees',
  (settings) => {
    const train = (data, seeds, maxEpochs = 40) =>
      trainProbes(data, { seeds, threads: 1, settings: { ...settings, rank: 24, maxEpochs } });
    const inOrder = splits();

    test('are recovered', async () => {
      const [{ run }] = await train(inOrder, [1]);
      expect(run.test.uuas).toBeGreaterThan(0.9);
      expect(run.test.dspr).toBeGreaterThan(0.9);
      expect(run.dev.loss).toBe(run.devLosses[run.bestEpoch - 1]);
    });

    test('are not recovered from shuffled vectors', async () => {
      const [{ run }] = await train(splits(shuffled), [1]);
      // Chance is 2/n for an edge, and the zero on each row's diagonal gives DSpr about 0.3.
      expect(run.test.uuas).toBeLessThan(0.3);
      expect(run.test.dspr).toBeLessThan(0.4);
    });

    test('give each seed its own repeatable probe, which a file keeps', async () => {
      const [first, second] = await train(inOrder, [1, 2], 2);
      expect(await train(inOrder, [2], 2)).toEqual([second]);
      expect(first.probe).not.toEqual(second.probe);
      const path = join(scratchFolder(), 'probe.safetensors');
      await writeProbe(path, first.probe);
      expect(await readProbe(path)).toEqual(first.probe);
    });

    test('need vectors that fit, in every split', async () => {
      await expect(train({ ...inOrder, dev: [] }, [1])).rejects.toThrow('at least one dev formula');
      const test = [{ heads: [0, 1], vectors: new Float32Array(width) }];
      await expect(train({ ...inOrder, test }, [1])).rejects.toThrow(
        'Every token needs one vector',
      );
    });
  },
);
