import { bestCiter, sumOverCiters, sumOverPremises } from '../graph.ts';
import type { Runs } from '../outline.ts';
import { similarity, textVotes } from '../shared-work.ts';
import { defineSignal, relative, type Query } from '../signal.ts';

/** A weight for each statement by its distance from the conjecture, which is negative for a later one. */
function byDistance(
  { space, conjecture: { position, self } }: Query,
  reach: number,
  weight: (distance: number, statement: number) => number,
): Float32Array {
  const weights = new Float32Array(space.statements.length);
  const firstLater = self < 0 ? position : position + 1;
  for (let at = Math.max(0, position - reach); at < position; at++)
    weights[at] = weight(position - at, at);
  for (let at = firstLater; at < Math.min(weights.length, firstLater + reach); at++)
    weights[at] = weight(firstLater - at - 1, at);
  return weights;
}

/** For each statement, the share of all the values that lies in its run. */
function shareOfRun({ of, starts }: Runs, values: Float32Array): Float32Array {
  const sums = new Float32Array(starts.length);
  let total = 1e-3;
  for (let at = 0; at < values.length; at++) {
    if (values[at]! <= 0) continue;
    sums[of[at]!]! += values[at]!;
    total += values[at]!;
  }
  const shares = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) shares[at] = sums[of[at]!]! / total;
  return shares;
}

/** The values of the statements around each one, and less so of those further off. */
function spread(values: Float32Array): Float32Array {
  const result = new Float32Array(values.length);
  const last = values.length - 1;
  for (let at = 0, ahead = 0, behind = 0; at <= last; at++) {
    result[at]! += ahead;
    result[last - at]! += behind;
    ahead = 0.7 * (ahead + Math.max(0, values[at]!));
    behind = 0.7 * (behind + Math.max(0, values[last - at]!));
  }
  return result;
}

/** Statements near the conjecture cite the statement, or others of its section. */
export const nearby = defineSignal({
  columns: {
    justBefore: 0,
    justAfter: 0,
    around: 0,
    relativeAround: 0,
    widely: 0,
    nearestCiter: 0,
    similarAround: 0,
    relativeSimilarAround: 0,
    citesSame: 0,
    sectionShare: 0.7,
    chapterShare: 0,
    votedSectionShare: 1.1,
    besideCited: 0,
    besideVoted: 0,
    besideSimilar: 0,
  },
  suits: ({ ordered }) => ordered === true,
  prepare(query) {
    const { graph, space } = query;
    const { sections, chapters } = space.outline;
    const cosine = similarity.text(query);
    const cited = (...weights: [number, (distance: number, at: number) => number]): Float32Array =>
      sumOverCiters(graph, byDistance(query, ...weights));
    const fading = (distance: number, scale: number): number =>
      Math.exp(-Math.abs(distance) / scale);
    const around = cited(80, (distance) => fading(distance, 12));
    const widely = cited(600, (distance) => fading(distance, 120));
    const similarAround = cited(
      600,
      (distance, at) => cosine[at]! ** 2 / Math.sqrt(Math.abs(distance) + 2),
    );
    const { ridge } = textVotes(query);
    const nearness = byDistance(query, 600, (distance) => 1 / Math.abs(distance));
    const squares = new Float32Array(cosine.length);
    for (let at = 0; at < cosine.length; at++) squares[at] = cosine[at]! * cosine[at]!;
    return {
      justBefore: cited(12, (distance) => (distance > 0 ? fading(distance, 3) : 0)),
      justAfter: cited(12, (distance) => (distance < 0 ? fading(distance, 3) : 0)),
      around,
      relativeAround: relative(around, 0.5),
      widely,
      nearestCiter: bestCiter(graph, nearness),
      similarAround,
      relativeSimilarAround: relative(similarAround, 0.01),
      citesSame: sumOverPremises(graph, similarAround),
      sectionShare: shareOfRun(sections, around),
      chapterShare: shareOfRun(chapters, widely),
      votedSectionShare: shareOfRun(sections, ridge),
      besideCited: spread(around),
      besideVoted: spread(ridge),
      besideSimilar: spread(squares),
    };
  },
});
