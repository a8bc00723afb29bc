import { readFileSync } from 'node:fs';
import { adamScalars } from '@mathlens/compute';
import { shuffled } from '@mathlens/core/random';
import { treeDistances } from '@mathlens/latex';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { probeEngine } from '../src/solvers/engine.ts';
import {
  bootstrap,
  breakdown,
  chainTally,
  controlTask,
  directedScore,
  directedTree,
  outcomeOf,
  predictDepths,
  predictDistances,
  scoreDepths,
  trainDepthProbes,
  trainProbes,
} from '../src/index.ts';
import { objectiveOf } from '../src/objectives/objectives.ts';
import { splits } from './planted.ts';

const read = (name) => JSON.parse(readFileSync(fixture(name), 'utf8'));
const [{ metrics, training }, reference] = [read('probe.json'), read('controls.json')];

test.each(['depth', 'parser'])(
  'steps on the %s loss equal those from PyTorch',
  async (objective) => {
    const { width, rank, start, rates } = training;
    const { gold, targets, loss } = objectiveOf({ objective });
    const examples = training.examples.map(({ heads, vectors }) => ({
      heads,
      vectors: Float32Array.from(vectors),
      gold: gold(heads),
    }));
    const engine = probeEngine({ width, rank, precision: 'float32', objective }, { threads: 1 });
    const zeros = new Float32Array(start.length);
    let state = { weights: Float32Array.from(start), momentum: zeros, secondMoment: zeros };
    for (const [step, rate] of rates.entries()) {
      const predicted = await engine.predict(state.weights, examples);
      if (!targets) expect(loss(predicted, examples)).toBeCloseTo(reference.depth.losses[step], 5);
      const batch = examples.map((one, at) => ({
        ...one,
        gold: targets?.(predicted[at], one.heads) ?? one.gold,
      }));
      state = await engine.step(state, batch, adamScalars(rate, step + 1));
    }
    expect([...state.weights]).toEqual(
      reference[objective].end.map((value) => expect.closeTo(value, 5)),
    );
  },
);

test('root accuracy, NSpr and directed trees equal those from SciPy', () => {
  const { depths, root, nspr, directed } = reference.scores;
  const predictions = metrics.heads.map((heads, at) => ({
    heads,
    depths: depths[at],
    distances: metrics.distinct.distances[at],
  }));
  expect(scoreDepths(predictions)).toEqual({
    root: expect.closeTo(root, 12),
    nspr: expect.closeTo(nspr, 12),
  });
  expect(directedScore(predictions)).toBeCloseTo(directed, 12);
});

describe.each([{ solver: 'reference', learningRate: 0.02 }, { solver: 'fast' }])(
  '$solver, on planted trees',
  (solver) => {
    const options = { threads: 1, settings: { ...solver, rank: 24, maxEpochs: 20 } };
    const data = splits();

    test('both probes together find the heads', async () => {
      const [[depth], [distance]] = [
        await trainDepthProbes(data, options),
        await trainProbes(data, options),
      ];
      const [depths, distances] = [
        await predictDepths(depth.probe, data.test),
        await predictDistances(distance.probe, data.test),
      ];
      expect(depth.run.test.root).toBeGreaterThan(0.9);
      expect(
        directedScore(
          data.test.map(({ heads }, at) => ({
            heads,
            depths: depths[at],
            distances: distances[at],
          })),
        ),
      ).toBeGreaterThan(0.85);
    });

    test('the parser loss finds the edges, and none in shuffled vectors', async () => {
      const uuas = async (examples) =>
        (await trainProbes(examples, { ...options, loss: 'parser' }))[0].run.test.uuas;
      expect(await uuas(data)).toBeGreaterThan(0.9);
      expect(await uuas(splits(shuffled))).toBeLessThan(0.3);
    });
  },
);

describe('the bootstrap', () => {
  const { heads, readings, ...expected } = reference.intervals;
  const [first, second] = readings.map((matrices) =>
    heads.map((tree, at) => outcomeOf(tree, [matrices[at]])),
  );
  const { estimate, difference } = bootstrap(heads.length);
  // Other resamples move an end by a few hundredths of the interval's width.
  function expectNear(found, { value, low, high }) {
    expect(found.value).toBeCloseTo(value, 12);
    expect(Math.abs(found.low - low) + Math.abs(found.high - high)).toBeLessThan(
      0.15 * (high - low),
    );
  }

  test("gives SciPy's intervals", () => {
    expectNear(estimate(first).uuas, expected.uuas);
    expectNear(estimate(first).apart, expected.apart);
    expect(estimate(first).dspr.value).toBeCloseTo(expected.dspr, 12);
  });

  test('finds by pairing a difference that the two intervals hide', () => {
    expectNear(difference(first, second).uuas, expected.difference);
    expect(estimate(first).uuas.low).toBeLessThan(estimate(second).uuas.high);
    expect(difference(first, second).uuas.p).toBeLessThan(0.01);
  });

  test('compares only the formulas that both models read', () => {
    const fewer = first.map((outcome, at) => (at % 3 ? outcome : null));
    expect(estimate(fewer).uuas.value).not.toBe(estimate(first).uuas.value);
    expect(difference(first, fewer).uuas).toEqual({ value: 0, low: 0, high: 0, p: 1 });
  });

  test('has no figure where no formula counts', () => {
    expect(bootstrap(1).estimate(chainTally([{ heads: [2, 0, 2] }]))).toEqual({
      uuas: { value: 1, low: 1, high: 1 },
      dspr: null,
      apart: null,
    });
  });
});

test('breakdowns count each edge once, in its group', () => {
  // a + b, and ( a + b ) ^ 2. The chain finds both edges of the first, and four of the second.
  const trees = [
    { heads: [2, 0, 2], kinds: ['letter', 'operator', 'letter'] },
    {
      heads: [6, 3, 6, 3, 6, 0, 6],
      kinds: ['bracket', 'letter', 'operator', 'letter', 'bracket', 'script', 'number'],
    },
  ];
  const slices = (by) => breakdown(chainTally(trees), trees, by).map(Object.values);
  expect(slices('length')).toEqual([
    ['1–5', 2, 1],
    ['6–10', 6, 4 / 6],
  ]);
  expect(slices('depth')).toEqual([
    ['1', 2, 1],
    ['2', 6, 4 / 6],
  ]);
  expect(slices('edge')).toEqual([
    ['operator', 4, 1],
    ['bracket', 2, 0.5],
    ['script', 2, 0.5],
  ]);
});

test("a control task's heads form a tree, and a token keeps its rule", () => {
  const headsOf = controlTask(1);
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...'abc+-=()12'), { minLength: 1, maxLength: 12 }),
      (tokens) => {
        const heads = headsOf(tokens);
        expect(directedTree(treeDistances(heads), 0)).toEqual(heads);
      },
    ),
    { seed: 1 },
  );
  const rules = (task, before) =>
    [...'abcdefghijkl'].map((token) => {
      const head = task([...before, token, 'y', 'z'])[before.length];
      return head === 1 ? 'first' : head === before.length ? 'previous' : 'last';
    });
  expect(rules(headsOf, 'pq')).toEqual(rules(controlTask(1), 'rstu'));
  expect(new Set(rules(headsOf, 'pq')).size).toBe(3);
  expect(rules(controlTask(2), 'pq')).not.toEqual(rules(headsOf, 'pq'));
});
