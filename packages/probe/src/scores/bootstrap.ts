// Bootstrap intervals for a probe's scores, and paired tests between probes.
import { seededRandom } from '@mathlens/core/random';
import { longestScored, mean, shortestScored } from './metrics.ts';
import { alsoIn, type Tally } from './tally.ts';

/** `apart` is UUAS on the edges between tokens that are not neighbours. */
export const figureNames = ['uuas', 'dspr', 'apart'] as const;
export type FigureName = (typeof figureNames)[number];

/** A figure with its 95% interval. */
export interface Interval {
  value: number;
  low: number;
  high: number;
}

/** With the two-sided p-value of there being no difference. */
export type Difference = Interval & { p: number };

/** A figure is `null` where no formula counts towards it. */
export type Figures<T> = Record<FigureName, T | null>;

export interface Bootstrap {
  estimate(tally: Tally): Figures<Interval>;
  /** The first less the second, on the formulas that both have, and paired by formula. */
  difference(first: Tally, second: Tally): Figures<Difference>;
}

export const resamples = 1000;

/** The figures of the test set itself, and then of each resample. NaN where nothing counts. */
type Replicates = Record<FigureName, number[]>;

/** How often each formula is drawn. The first draw is the test set itself. */
function drawsOf(formulas: number): Uint8Array[] {
  const random = seededRandom('bootstrap');
  return Array.from({ length: resamples + 1 }, (_, draw) => {
    const counts = new Uint8Array(formulas);
    for (let i = 0; i < formulas; i++) counts[draw ? Math.floor(random() * formulas) : i]!++;
    return counts;
  });
}

function replicatesOf(tally: Tally, draws: readonly Uint8Array[]): Replicates {
  const column = (): Float64Array => new Float64Array(tally.length);
  const [found, edges, foundApart, edgesApart] = [column(), column(), column(), column()];
  const [correlations, lengths] = [column(), new Uint8Array(tally.length)];
  tally.forEach((outcome, at) => {
    if (!outcome) return;
    const { length } = outcome.heads;
    outcome.heads.forEach((head, token) => {
      if (head === 0) return;
      const apart = Number(Math.abs(head - 1 - token) > 1);
      found[at]! += outcome.found[token]!;
      edges[at]!++;
      foundApart[at]! += apart * outcome.found[token]!;
      edgesApart[at]! += apart;
    });
    correlations[at] = outcome.correlation;
    // The length 0 gathers the formulas that DSpr leaves out.
    lengths[at] = length >= shortestScored && length <= longestScored ? length : 0;
  });
  const replicates: Replicates = { uuas: [], dspr: [], apart: [] };
  for (const counts of draws) {
    const total = (values: Float64Array): number => {
      let sum = 0;
      for (let at = 0; at < counts.length; at++) sum += counts[at]! * values[at]!;
      return sum;
    };
    const [sums, sizes] = [
      new Float64Array(longestScored + 1),
      new Float64Array(longestScored + 1),
    ];
    for (let at = 0; at < counts.length; at++) {
      sums[lengths[at]!]! += counts[at]! * correlations[at]!;
      sizes[lengths[at]!]! += counts[at]!;
    }
    replicates.uuas.push(total(found) / total(edges));
    replicates.apart.push(total(foundApart) / total(edgesApart));
    replicates.dspr.push(
      mean(
        [...sums].flatMap((sum, length) => (length && sizes[length] ? [sum / sizes[length]] : [])),
      ),
    );
  }
  return replicates;
}

function intervalOf([value, ...others]: number[]): Interval | null {
  const sorted = Float64Array.from(others.filter(Number.isFinite)).sort();
  if (!Number.isFinite(value)) return null;
  const tail = Math.floor(0.025 * sorted.length);
  return { value: value!, low: sorted[tail]!, high: sorted[sorted.length - 1 - tail]! };
}

function differenceOf(gaps: number[]): Difference | null {
  const interval = intervalOf(gaps);
  const drawn = gaps.slice(1).filter(Number.isFinite);
  const rarer = Math.min(
    drawn.filter((gap) => gap <= 0).length,
    drawn.filter((gap) => gap >= 0).length,
  );
  return interval && { ...interval, p: Math.min(1, (2 * (rarer + 1)) / (drawn.length + 1)) };
}

const byFigure = <T>(figure: (name: FigureName) => T | null): Figures<T> => ({
  uuas: figure('uuas'),
  dspr: figure('dspr'),
  apart: figure('apart'),
});

/** Percentile intervals over resamples of a test set's formulas. Every tally is scored on the same resamples. */
export function bootstrap(formulas: number): Bootstrap {
  const draws = drawsOf(formulas);
  const known = new WeakMap<Tally, Replicates>();
  function replicates(tally: Tally): Replicates {
    if (tally.length !== formulas)
      throw new RangeError(`A tally has ${tally.length} formulas, and the test set ${formulas}.`);
    if (!known.has(tally)) known.set(tally, replicatesOf(tally, draws));
    return known.get(tally)!;
  }
  return {
    estimate: (tally) => byFigure((name) => intervalOf(replicates(tally)[name])),
    difference(first, second) {
      const [a, b] = [replicates(alsoIn(first, second)), replicates(alsoIn(second, first))];
      return byFigure((name) => differenceOf(a[name].map((value, at) => value - b[name][at]!)));
    },
  };
}
