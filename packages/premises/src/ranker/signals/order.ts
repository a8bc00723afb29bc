import { zeros } from '../arrays.ts';
import { similarity } from '../shared-work.ts';
import { defineSignal, relative, type OnDemand, type Query } from '../signal.ts';

/** For each earlier statement, how many of those between it and the conjecture score higher, up to 30. */
function outshone(scores: Float32Array, position: number): Float32Array {
  const counts = zeros(scores.length).fill(30);
  // Ascending, so that the first is the lowest.
  const best = new Float32Array(30).fill(-1);
  for (let at = position - 1; at >= 0; at--) {
    if (scores[at]! <= best[0]!) continue;
    let slot = 0;
    for (; slot < 29 && best[slot + 1]! < scores[at]!; slot++) best[slot] = best[slot + 1]!;
    best[slot] = scores[at]!;
    counts[at] = 29 - slot;
  }
  return counts;
}

/** ln(distance) from the farthest down to 1, and then as many zeros. */
let logs = new Float64Array(0);

function logDistances({ space, conjecture: { position } }: Query): OnDemand {
  const size = space.statements.length;
  if (logs.length < 2 * size)
    logs = Float64Array.from({ length: 4 * size }, (_, at) => Math.log(Math.max(1, 2 * size - at)));
  const all = logs.subarray(logs.length / 2 - position);
  return { one: (at) => all[at]!, all: () => all };
}

/** 1 for the statements from `start` up to the conjecture. */
function since({ space, conjecture }: Query, start: number): Float32Array {
  return zeros(space.statements.length).fill(1, start, conjecture.position);
}

/** The scores, fading with the distance back from the conjecture. */
function faded(scores: Float32Array, position: number): Float32Array {
  const result = zeros(scores.length);
  for (let at = 0; at < position; at++) result[at] = scores[at]! / Math.sqrt(position - at + 4);
  return result;
}

/** The statement stands shortly before the conjecture, or in its section or chapter. */
export const order = defineSignal({
  columns: {
    logDistance: -0.25,
    sameSection: 0.8,
    sameChapter: 0,
    sectionsBack: 0,
    placeInSection: 0,
    placesToSectionEnd: 0,
    conjecturePlaceInSection: 0,
    laterStatements: 0,
    closerAndMoreSimilar: 0,
    closerAndMoreSimilarClaim: 0,
    closerAndBetterNamed: 0,
    relativeFadedCosine: 0,
    relativeFadedClaimCosine: 0,
    previousCosine: 0,
  },
  suits: ({ ordered }) => ordered === true,
  prepare(query) {
    const { statements, outline } = query.space;
    const { position, section, chapter, self } = query.conjecture;
    const { of, starts } = outline.sections;
    const [cosine, claim] = [similarity.text(query), similarity.claim(query)];
    return {
      logDistance: logDistances(query),
      sameSection: since(query, starts[section]!),
      sameChapter: since(query, outline.chapters.starts[chapter]!),
      sectionsBack: (at) => section - of[at]!,
      placeInSection: (at) => at - starts[of[at]!]!,
      placesToSectionEnd: (at) => Math.min(position, starts[of[at]! + 1]!) - at,
      conjecturePlaceInSection: position - starts[section]!,
      // Citations mean something else at the end of a text, where nothing recent can have any.
      laterStatements: Math.min(30, statements.length - position - Number(self >= 0)),
      closerAndMoreSimilar: outshone(cosine, position),
      closerAndMoreSimilarClaim: outshone(claim, position),
      closerAndBetterNamed: outshone(similarity.names(query), position),
      relativeFadedCosine: relative(faded(cosine, position), 0.02),
      relativeFadedClaimCosine: relative(faded(claim, position), 0.02),
      previousCosine: cosine[position - 1] ?? 0,
    };
  },
});
