import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scattered } from '../src/ranker/arrays.ts';
import { boost } from '../src/ranker/trees/boosting.ts';
import { addTrees } from '../src/ranker/trees/tree.ts';
import { attention, rankingLoss } from '../src/ranker/trees/losses.ts';
import {
  bestThreshold,
  bootstrap,
  countOutcomes,
  pairMetrics,
  rankingMetrics,
  ranksOf,
} from '../src/evaluation/metrics.ts';
import { ridgeWeights } from '../src/ranker/neighbours.ts';
import { bm25, cosines, indexTerms, vectorise, vectorOf } from '../src/ranker/terms/term-index.ts';
import { countTerms } from '../src/ranker/terms/term-counts.ts';
import { top } from '../src/ranker/top.ts';

// Made by test/reference/premises_fixtures.py.
const reference = JSON.parse(
  readFileSync(new URL('fixtures/reference.json', import.meta.url), 'utf8'),
);
const near = (values) => [...values].map((value) => expect.closeTo(value, 4));
const nearEach = (figures) =>
  Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 10)]),
  );

describe('metrics', () => {
  it('picks the threshold and scores the pairs as scikit-learn does, with ties', () => {
    const { labels, scores, threshold, metrics } = reference.classification;
    expect(bestThreshold(labels, scores)).toBe(threshold);
    const answers = scores.map((score) => score >= threshold);
    expect(pairMetrics(countOutcomes(labels, answers))).toEqual(nearEach(metrics));
  });

  it('scores rankings as scikit-learn does, without the conjecture', () => {
    for (const { scores, conjecture, premises, metrics } of reference.rankings) {
      expect(rankingMetrics(ranksOf(scores, conjecture, premises))).toEqual(nearEach(metrics));
    }
  });

  it('gives tied premises no advantage', () => {
    expect(ranksOf([1, 1, 1, 1, 1], 0, [2, 4])).toEqual([2, 4]);
  });

  it('finds the interval that SciPy finds', () => {
    const { values, low, high } = reference.interval;
    const { mean } = bootstrap(
      values.map((value) => [value, 1]),
      ([sum, count]) => ({ mean: sum / count }),
    );
    expect(Math.abs(mean.low - low)).toBeLessThan(0.06 * (high - low));
    expect(Math.abs(mean.high - high)).toBeLessThan(0.06 * (high - low));
  });
});

describe('retrieval', () => {
  const { documents, ...expected } = reference.retrieval;
  const index = indexTerms(countTerms(documents));

  it('has the TF-IDF cosines of scikit-learn, for a stored text and a new one', () => {
    expect([...cosines(index, vectorOf(index, 0))]).toEqual(near(expected.cosines));
    expect([...cosines(index, vectorise(index, documents[0]))]).toEqual(near(expected.cosines));
  });

  it('has the BM25 scores of the formula', () => {
    expect([...bm25(index, vectorOf(index, 0))]).toEqual(near(expected.bm25));
  });

  it('weights neighbours as kernel ridge regression does', () => {
    const others = [...documents.keys()].slice(1);
    const weights = ridgeWeights(index, cosines(index, vectorOf(index, 0)), others, 0.7);
    expect([...weights]).toEqual(near([0, ...expected.ridge]));
  });

  it('finds the best scores as a full sort does', () => {
    const scores = fc.array(fc.integer({ min: -3, max: 30 }), { maxLength: 300, size: 'max' });
    fc.assert(
      fc.property(scores, fc.nat(20), (values, count) => {
        const sorted = [...values.keys()]
          .filter((at) => values[at] > 0)
          .sort((a, b) => values[b] - values[a]);
        expect(top(Float32Array.from(values), count)).toEqual(sorted.slice(0, count));
        const odd = Float32Array.from(values, (_, at) => at % 2);
        expect(top(Float32Array.from(values), count, 0, odd)).toEqual(
          sorted.filter((at) => at % 2).slice(0, count),
        );
        const backwards = scattered(
          values.length,
          [...values.keys()].reverse(),
          (at) => values[at],
        );
        expect(top(backwards, count)).toEqual(sorted.slice(0, count));
      }),
      { seed: 1 },
    );
  });
});

describe('boosting', () => {
  it('grows the trees that scikit-learn grows', () => {
    const { rows, scores: expected } = reference.boosting;
    const labels = Uint8Array.from(reference.boosting.labels);
    const positives = labels.filter(Boolean).length;
    const scores = new Float64Array(rows.length).fill(
      Math.log(positives / (rows.length - positives)),
    );
    const table = { width: 3, values: Float32Array.from(rows.flat()) };
    const settings = { trees: 3, depth: 3, rate: 0.3, ridge: 5, columnShare: 1 };
    addTrees(
      [
        ...boost(
          { table, labels, start: scores, objective: { weights: Float32Array.from(labels) } },
          settings,
        ),
      ],
      table,
      scores,
    );
    expect([...scores]).toEqual(near(expected));
  });

  it("the ranking loss has the slopes and curvatures of its definition's differences", () => {
    const weights = Float32Array.of(1, 0, 3, 0, 0, 0, 0, 1, 0);
    const groups = [
      [0, 1, 2, 3, 4],
      [5, 6],
      [7, 8],
    ];
    const scores = [0.3, 1, -0.5, 0.2, -2, 5, 1, 0, 0.7];
    const chances = (at) =>
      groups.flatMap((rows) => {
        const premises = rows.filter((row) => weights[row]);
        const negatives = rows.reduce(
          (sum, row) => sum + (weights[row] ? 0 : Math.exp(at[row])),
          0,
        );
        return premises.map((row) => ({
          weight: weights[row] * premises.length ** -0.6,
          chance: 1 / (1 + negatives * Math.exp(-at[row])),
        }));
      });
    const held = chances(scores).map(({ weight, chance }) => weight * attention(chance));
    const moved = (row, step) =>
      chances(scores.with(row, scores[row] + step)).reduce(
        (sum, { chance }, at) => sum - held[at] * Math.log(chance),
        0,
      );
    const [slopes, curvatures, h] = [new Float32Array(9), new Float32Array(9), 1e-3];
    rankingLoss(weights, [5, 7, 9])(Float64Array.from(scores, Math.exp), slopes, curvatures);
    expect([...slopes]).toEqual(
      near(scores.map((_, row) => (moved(row, h) - moved(row, -h)) / (2 * h))),
    );
    expect([...curvatures]).toEqual(
      near(scores.map((_, row) => (moved(row, h) - 2 * moved(row, 0) + moved(row, -h)) / h ** 2)),
    );
  });
});
