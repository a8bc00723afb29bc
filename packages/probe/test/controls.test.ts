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
  edgesApartIn,
  formulaScoresOf,
  outcomeOf,
  packScores,
  predictDepths,
  predictDistances,
  sampleEstimate,
  scoreDepths,
  trainDepthProbes,
  trainProbes,
  unpackScores,
} from '../src/index.ts';
import { objectiveOf } from '../src/objectives/objectives.ts';
import { coverage, readers } from './coverage.ts';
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
      uuas: { value: 1, low: 0, high: 1 },
      dspr: null,
      apart: null,
    });
  });

  test.each([1, 2, 9])('shows no difference on %i formulas', (formulas) => {
    const tree = [0, 1, 1, 1, 1, 1];
    const right = Array(formulas).fill(outcomeOf(tree, [treeDistances(tree)]));
    expect(bootstrap(formulas).difference(right, chainTally(right))).toMatchObject({
      uuas: { value: expect.closeTo(0.8, 12), low: -1, high: 1, p: 1 },
      dspr: { low: -2, high: 2, p: 1 },
      apart: { value: 1, low: -1, high: 1, p: 1 },
    });
  });

  test("gives DSpr of one length SciPy's t interval", () => {
    // ttest_1samp(values, 0), with its confidence_interval().
    const values = [0.1, -0.2, 0.3, 0.25, 0, 0.4, -0.1, 0.15, 0.2, 0.05, 0.35, -0.05];
    const tally = (of) =>
      values.map((value) => ({
        ...chainTally([{ heads: [0, 1, 2, 3, 4] }])[0],
        correlation: of(value),
      }));
    const { dspr } = bootstrap(12).difference(
      tally((value) => value),
      tally(() => 0),
    );
    expect(dspr).toEqual({
      value: expect.closeTo(0.1208333, 6),
      low: expect.closeTo(0.0016133, 6),
      high: expect.closeTo(0.2400534, 6),
      p: expect.closeTo(0.0474624, 6),
    });
  });

  test('centres DSpr, however rare some lengths are', () => {
    const rare = first.map((outcome, at) =>
      at < 5
        ? { ...chainTally([{ heads: [...Array(20 + 5 * at).keys()] }])[0], correlation: 0.2 }
        : outcome,
    );
    const { value, low, high } = estimate(rare).dspr;
    expect(high - value).toBeGreaterThan(0.01);
    expect(value - low).toBeCloseTo(high - value, 12);
  });

  test('covers the truth of a simulation about 95% of the time', () => {
    const found = coverage({ formulas: 100, trials: 400, seed: 2 }, readers.falling);
    for (const share of Object.values(found)) expect(Math.abs(share - 0.95)).toBeLessThan(0.03);
  });

  test('agrees with the delta method, also from packed scores', () => {
    const test = heads.map((tree) => ({ tokens: tree.length, edgesApart: edgesApartIn(tree) }));
    const stored = (tally) => unpackScores(packScores(formulaScoresOf(tally), 1), test);
    const { value, variance } = sampleEstimate('uuas', stored(first), stored(second));
    const reach = 1.96 * Math.sqrt(variance);
    expectNear({ value, low: value - reach, high: value + reach }, expected.difference);
    const fewer = first.map((outcome, at) => (at % 3 ? outcome : null));
    expect(estimate(stored(fewer)).apart).toEqual(estimate(fewer).apart);
    expect(estimate(stored(fewer)).dspr.value).toBeCloseTo(estimate(fewer).dspr.value, 6);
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
    ['1–5', 2, 1, 1],
    ['6–10', 6, 4 / 6, 1],
  ]);
  expect(slices('depth')).toEqual([
    ['1', 2, 1, 1],
    ['2', 6, 4 / 6, 1],
  ]);
  expect(slices('edge')).toEqual([
    ['operator', 4, 1, 2],
    ['bracket', 2, 0.5, 1],
    ['script', 2, 0.5, 1],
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
