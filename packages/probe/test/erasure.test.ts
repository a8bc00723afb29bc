import { normalValues, seededRandom } from '@mathlens/core/random';
import { expect, test } from 'vitest';
import {
  erased,
  erasureSubspaces,
  lossEffects,
  meanState,
  secondMoment,
} from '../src/erasure/index.ts';

const [width, rank] = [24, 3];
const options = { threads: 1 };
const random = seededRandom('erasure test');

/** Correlated dimensions of very different sizes, about a mean that is not 0. */
function statesOf(count) {
  return Array.from({ length: count }, () => {
    const state = normalValues(width, 1, random);
    return state.map((value, at) => 5 + (value + state[(at + 1) % width]) * 0.85 ** at);
  });
}
const [train, held] = [statesOf(700), statesOf(300)];
const mean = meanState(train, width);
const probe = {
  width,
  rank,
  weights: normalValues(width * rank, 1, random).map(
    (value, at) => value * Math.min(1, 0.1 + at / 30),
  ),
};
const moments = {
  train: await secondMoment(train, mean, options),
  test: await secondMoment(held, mean, options),
  trainStates: train.length,
};
const subspaces = erasureSubspaces(probe, moments, { draws: 3, seed: 1 });
const without = (subspace) => erased(held, { ...subspace, mean }, options);
const squares = (states, others) =>
  states.reduce(
    (sum, state, at) => sum + Math.hypot(...state.map((x, i) => x - others(at)[i])) ** 2,
    0,
  );

const read = (state) =>
  Array.from({ length: rank }, (_, column) =>
    state.reduce((sum, value, at) => sum + value * probe.weights[at * rank + column], 0),
  );
const about = (values) => values.map((value) => expect.closeTo(value, 3));
const removed = async (subspace) =>
  squares(await without(subspace), (at) => held[at]) / squares(held, () => mean);

test('after its erasure a probe reads the same in every state', async () => {
  for (const state of await without(subspaces.probe))
    expect(read(state)).toEqual(about(read(mean)));
});

test('the matched controls remove as much as the probe does, and nothing that it reads', async () => {
  const share = await removed(subspaces.probe);
  expect(subspaces.probe.variance).toBeCloseTo(share, 4);
  for (const subspace of subspaces.matched) {
    expect(await removed(subspace)).toBeCloseTo(share, 3);
    expect(read((await without(subspace))[0])).toEqual(about(read(held[0])));
  }
  for (const subspace of subspaces.random)
    expect(await removed(subspace)).toBeLessThan(share * 0.8);
  expect(new Set(subspaces.matched.map(({ read }) => read[0])).size).toBe(3);
});

test('controls overlap a probe that holds most of the variance, and still match it', async () => {
  const weights = probe.weights.map((_, at) => Number(at < rank * rank && at % (rank + 1) === 0));
  const greedy = erasureSubspaces({ ...probe, weights }, moments, { draws: 1, seed: 1 });
  expect(greedy.probe.variance).toBeGreaterThan(0.5);
  expect(await removed(greedy.matched[0])).toBeCloseTo(greedy.probe.variance, 3);
  expect(greedy.matched[0].overlap).toBeGreaterThan(0.3);
});

test('effects are means over pieces, and their intervals are paired', () => {
  const pieces = Array.from({ length: 40 }, (_, at) => 1 + (at % 5));
  const nothing = pieces.map((count) => count * 10 * random());
  const plus = (rise) => nothing.map((sum, at) => sum + rise * pieces[at]);
  const losses = { nothing, probe: plus(0.5), random: [nothing], matched: [plus(0.1), plus(0.3)] };
  const { probe, matched } = lossEffects(pieces, losses);
  const exactly = (value) =>
    Object.fromEntries(['value', 'low', 'high'].map((key) => [key, expect.closeTo(value, 6)]));
  expect(probe.rise).toMatchObject(exactly(0.5));
  expect(matched).toMatchObject({ rise: exactly(0.2), excess: exactly(0.3) });
});
