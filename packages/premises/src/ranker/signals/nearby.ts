import { scattered, supportOf, zeros } from '../arrays.ts';
import { bestCiter, sumOver, sumOverCiters } from '../graph-sums.ts';
import type { Runs } from '../outline.ts';
import { similarity, textVotes } from '../shared-work.ts';
import { defineSignal, relative, type Query } from '../signal.ts';

/** A weight for each statement by its distance from the conjecture, which is negative for a later one. */
function byDistance(
  { space, conjecture: { position, self } }: Query,
  reach: number,
  weight: (distance: number, statement: number) => number,
): Float32Array {
  const size = space.statements.length;
  const firstLater = self < 0 ? position : position + 1;
  const near: number[] = [];
  for (let at = Math.max(0, position - reach); at < position; at++) near.push(at);
  for (let at = firstLater; at < Math.min(size, firstLater + reach); at++) near.push(at);
  return scattered(size, near, (at) =>
    weight(at < position ? position - at : firstLater - at - 1, at),
  );
}

/** For each statement, the share of all the values that lies in its run. */
function shareOfRun({ of, starts }: Runs, values: Float32Array): Float32Array {
  const sums = zeros(starts.length);
  let total = 1e-3;
  for (const at of new Int32Array(supportOf(values) ?? values.keys()).sort()) {
    if (values[at]! <= 0) continue;
    sums[of[at]!]! += values[at]!;
    total += values[at]!;
  }
  const shares = zeros(values.length);
  for (let run = 0; run < sums.length; run++)
    if (sums[run] !== 0) shares.fill(sums[run]! / total, starts[run], starts[run + 1]);
  return shares;
}

/** Single precision rounds this to 0. Left to fade further, a number becomes subnormal, and slow. */
const negligible = 1e-60;

/** The values of the statements around each one, and less so of those further off. */
function spread(values: Float32Array): Float32Array {
  const result = zeros(values.length);
  const last = values.length - 1;
  for (let at = 0, ahead = 0, behind = 0; at <= last; at++) {
    result[at]! += ahead;
    result[last - at]! += behind;
    ahead = 0.7 * (ahead + Math.max(0, values[at]!));
    behind = 0.7 * (behind + Math.max(0, values[last - at]!));
    if (ahead < negligible) ahead = 0;
    if (behind < negligible) behind = 0;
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
      (distance, at) => (cosine[at]! * cosine[at]!) / Math.sqrt(Math.abs(distance) + 2),
    );
    const { ridge } = textVotes(query);
    const nearness = byDistance(query, 600, (distance) => 1 / Math.abs(distance));
    const squares = zeros(cosine.length);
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
      citesSame: sumOver(graph.premises, similarAround),
      sectionShare: shareOfRun(sections, around),
      chapterShare: shareOfRun(chapters, widely),
      votedSectionShare: shareOfRun(sections, ridge),
      besideCited: spread(around),
      besideVoted: spread(ridge),
      besideSimilar: spread(squares),
    };
  },
});
