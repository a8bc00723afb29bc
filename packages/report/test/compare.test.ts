import { seededRandom } from '@mathlens/core/random';
import { packScores } from '@mathlens/probe/scores';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { aggregateModel, readResults } from '../src/index.ts';
import { compareResults, comparisonMarkdown } from '../src/results/compare.ts';
import { changeInterval } from '../src/results/significance.ts';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const scoresOf = (found) => ({
  lengths: found.map(() => 11),
  found,
  edgesApart: found.map(() => 0),
  foundApart: found.map(() => 0),
  correlations: found.map((count) => count / 10),
});

/** A run whose probes find each of a formula's ten edges by chance. Each seed has its own luck. */
function simulated({ seeds, share = 0.7, formulas = 100, ...changes }) {
  const layers = [0, 1, 2, 3].map((layer) => {
    const bySeed = seeds.map((seed) => {
      const random = seededRandom('gate', seed, layer);
      const chance = share + 0.03 * (random() - 0.5);
      const finds = () => Array.from({ length: 10 }).filter(() => random() < chance).length;
      return Array.from({ length: formulas }, finds);
    });
    const runs = bySeed.map((found, at) => {
      const scores = { uuas: sum(found) / (10 * formulas), dspr: null };
      return { seed: seeds[at], dev: { ...scores, uuas: layer }, test: scores };
    });
    const means = bySeed[0].map((_, at) => sum(bySeed.map((found) => found[at])) / seeds.length);
    return { layer, runs, formulas: packScores(scoresOf(means), seeds.length) };
  });
  const model = aggregateModel({ name: 'model' }, layers);
  model.layers.forEach((layer, at) => (layer.formulas = layers[at].formulas));
  const probing = {
    corpus: { sha256: 'files' },
    sample: {
      sizes: { train: 500, dev: 100, test: formulas },
      settings: { minTokens: 3, maxTokens: 64, seed: 0 },
      digests: { formulas: 'all', test: 'test', trees: 'trees' },
    },
    seeds,
    test: { formulas: Array(formulas).fill({ tokens: 11, edgesApart: 0 }) },
    models: [model],
  };
  return { probing: { ...probing, ...changes } };
}

describe.each([1, 3])('with %i seeds a run', (count) => {
  const seedsFrom = (first) => Array.from({ length: count }, (_, at) => count * first + at);
  const failures = (share, options) =>
    Array.from({ length: 40 }, (_, pair) => [
      simulated({ seeds: seedsFrom(2 * pair) }),
      simulated({ seeds: seedsFrom(2 * pair + 1), share }),
    ]).filter((pair) => compareResults(...pair, options).failed).length;

  test('other seeds fail the plain gate, but not the significant one', () => {
    expect(failures(0.7)).toBeGreaterThan(20);
    expect(failures(0.7, { significant: true, tolerance: 0 })).toBeLessThanOrEqual(2);
  });

  test('a real change fails, unless it is a gain and gains are allowed', () => {
    expect(failures(0.58, { significant: true })).toBe(40);
    expect(failures(0.82, { significant: true, allowBetter: true })).toBe(0);
  });
});

test("the interval is that of a paired t-test, widened by the seeds' variance", () => {
  const base = { figure: 'uuas', scores: scoresOf([7, 5, 9, 6, 8, 4, 7, 10, 6, 5]) };
  const next = { figure: 'uuas', scores: scoresOf([6, 5, 7, 6, 9, 2, 5, 9, 6, 3]) };
  const options = { sameTestSet: true, miss: 0.05 };
  // The differences have a mean of -0.09 and a standard error of 0.034801, and t(9) is 2.262157.
  expect(changeInterval(base, next, options)).toMatchObject({
    low: expect.closeTo(-0.168725, 5),
    high: expect.closeTo(-0.011275, 5),
  });
  // With 0.0006 / 3 for each run the error is 0.040139, on 12.79 degrees of freedom, so t is 2.164.
  const seeds = { count: 3, spread: { variance: 0.0006, freedom: 2 } };
  const { high } = changeInterval({ ...base, seeds }, { ...next, seeds }, options);
  expect(high).toBeCloseTo(-0.09 + 2.164 * 0.040139, 4);
});

test('more figures make each interval wider', () => {
  const pair = [simulated({ seeds: [1] }), simulated({ seeds: [2] })];
  const low = () => compareResults(...pair, { significant: true }).changes[0].interval.low;
  const ofFive = low();
  for (const { probing } of pair) probing.models[0].layers.splice(0, 3);
  expect(low()).toBeGreaterThan(ofFive);
});

test('one test formula makes no change significant, and that is said', () => {
  const pair = [0.1, 0.9].map((share) => simulated({ seeds: [1], share, formulas: 1 }));
  const comparison = compareResults(...pair, { significant: true });
  expect(comparisonMarkdown(comparison)).toMatch(/5 beyond it but not sig[^]*there is no interval/);
});

const { sample } = simulated({ seeds: [1] }).probing;
const otherSample = { ...sample, digests: { formulas: 'other', test: 'other' } };
const shorter = { ...otherSample, settings: { ...sample.settings, maxTokens: 12 } };
test.each([
  ['formulas of 3 to 12 tokens', { sample: shorter }],
  ['other files', { sample: otherSample, corpus: { sha256: 'other' } }],
  ['forms of input', { input: 'written' }],
  ['pooling', { pooling: 'last' }],
])('a run with %s fails with no verdicts, unless that is allowed', (words, changes) => {
  const pair = [simulated({ seeds: [1] }), simulated({ seeds: [1], share: 0.9, ...changes })];
  const refused = compareResults(...pair, { allowBetter: true });
  expect([refused.failed, refused.cautions]).toEqual([true, [expect.stringContaining(words)]]);
  expect(comparisonMarkdown(refused)).toContain('--allow-different');
  expect(comparisonMarkdown(refused)).not.toContain('better');
  const allowed = { allowBetter: true, allowDifferent: true, significant: true };
  expect(compareResults(...pair, allowed).failed).toBe(false);
});

test('the same formulas from other files are the same data', () => {
  const moved = simulated({ seeds: [1], corpus: { sha256: 'with CRLF' } });
  expect(compareResults(simulated({ seeds: [1] }), moved).failed).toBe(false);
});

test('results of the first release are judged by the intervals that they have', async () => {
  const base = await readResults(fixture('releases/5d8d6a4/run/results.json'));
  const next = structuredClone(base);
  const [{ layers }] = next.probing.models;
  layers[0].test.uuas.mean += 0.05;
  layers[1].test.uuas.mean += 0.5;
  const { changes } = compareResults(base, next, { significant: true });
  const moved = changes.map(({ verdict }) => verdict).filter((verdict) => verdict !== 'within');
  expect(moved).toEqual(['unclear', 'better']);
  delete next.probing.models[0].controls;
  expect(() => compareResults(base, next, { significant: true })).toThrow('The new results are');
});
