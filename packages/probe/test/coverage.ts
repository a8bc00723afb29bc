// A seeded simulation of how often the intervals cover a known truth.
import { seededRandom, type Random } from '@mathlens/core/random';
import { bootstrap, type FormulaScores, type Interval } from '../src/scores/index.ts';

/** A probe's expected scores on a formula of some length. */
export interface Reader {
  share(length: number): number;
  correlation(length: number): number;
}

/** The first two follow a trained model's probe and the chain on real formulas. */
export const readers = {
  falling: {
    share: (length) => 0.95 - 0.11 * Math.log(length / 2),
    correlation: (length) => 0.72 + 0.19 * Math.exp(-length / 20),
  },
  levelling: {
    share: (length) => 0.44 + 0.6 / length,
    correlation: (length) => 0.57 + 0.6 / length,
  },
  flat: { share: () => 0.7, correlation: () => 0.75 },
  steep: {
    share: (length) => 0.85 - 0.006 * length,
    correlation: (length) => 0.9 - 0.005 * length,
  },
} satisfies Record<string, Reader>;

/** Log-normal, as on Mathematics StackExchange: a mean of 16 tokens, and 1 formula in 400 of 50. */
const lengths = Array.from({ length: 62 }, (_, at) => at + 3);
const weights = lengths.map((length) => Math.exp(-(Math.log(length / 13) ** 2) / 1.05) / length);
const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const cumulative = weights.map((_, at) => sum(weights.slice(0, at + 1)) / sum(weights));

/** The corpus's own figures. Its DSpr counts every length from 5 to 50. */
function truthOf({ share, correlation }: Reader): { uuas: number; dspr: number } {
  const edges = lengths.map((length, at) => weights[at]! * (length - 1));
  const scored = lengths.filter((length) => length >= 5 && length <= 50);
  return {
    uuas: sum(edges.map((count, at) => count * share(lengths[at]!))) / sum(edges),
    dspr: sum(scored.map(correlation)) / scored.length,
  };
}

/** Has a mean of 0 and a long tail of hard formulas. */
const ease = (random: Random): number => 1 / 3 - random() ** 2;

/** Readers share each formula's ease, as the probes of two models do. */
function read(reader: Reader, test: [number, number][], random: Random): FormulaScores {
  const found = test.map(([length, easy]) => {
    const chance = reader.share(length) + 0.25 * easy;
    return Array.from({ length: length - 1 }).filter(() => random() < chance).length;
  });
  const correlations = test.map(
    ([length, easy]) => reader.correlation(length) + (0.14 + 0.5 / length) * (easy + ease(random)),
  );
  const none = test.map(() => 0);
  const sizes = test.map(([length]) => length);
  return { lengths: sizes, found, edgesApart: none, foundApart: none, correlations };
}

/** The share of `trials` test sets whose interval holds the truth. With `less`, for a paired difference. */
export function coverage(
  { formulas, trials, seed }: { formulas: number; trials: number; seed: number },
  reader: Reader,
  less?: Reader,
): { uuas: number; dspr: number } {
  const random = seededRandom('coverage', seed, formulas);
  const { estimate, difference } = bootstrap(formulas);
  const hits = { uuas: 0, dspr: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const test = Array.from({ length: formulas }, (): [number, number] => {
      const drawn = random();
      return [lengths[cumulative.findIndex((share) => drawn < share)]!, ease(random)];
    });
    const own = read(reader, test, random);
    const found = less ? difference(own, read(less, test, random)) : estimate(own);
    for (const figure of ['uuas', 'dspr'] as const) {
      const truth = truthOf(reader)[figure] - (less ? truthOf(less)[figure] : 0);
      const { low, high } = found[figure] as Interval;
      hits[figure] += Number(low <= truth && truth <= high);
    }
  }
  return { uuas: hits.uuas / trials, dspr: hits.dspr / trials };
}
