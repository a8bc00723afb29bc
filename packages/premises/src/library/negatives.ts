import { seededRandom } from '@mathlens/core/random';
import type { NegativeKind } from '../names.ts';
import {
  conjecturesOf,
  distinctPairs,
  type Citations,
  type LabelledPair,
  type Library,
} from './task.ts';
import { bm25, indexTerms, vectorOf } from '../ranker/terms/term-index.ts';
import { countTerms } from '../ranker/terms/term-counts.ts';
import { tokenizeStatement } from './tokens.ts';
import { top } from '../ranker/top.ts';

/** Candidates for the negatives of one citation: at least `needed` distinct ones. */
type Offers = (conjecture: number, premise: number, needed: number) => Iterable<number>;

/**
 * PS-ProofWiki's random negatives are about as much cited as its true premises, so popularity tells
 * little. Drawing this share from the citations, and the rest from all statements, matches that.
 */
const shareFromCitations = 0.78;

function randomOffers(citations: Citations, seed: number): Offers {
  const cited = citations.flat();
  return function* (conjecture, premise) {
    const random = seededRandom('negatives', seed, conjecture, premise);
    for (;;) {
      yield random() < shareFromCitations
        ? cited[Math.floor(random() * cited.length)]!
        : Math.floor(random() * citations.length);
    }
  };
}

function similarOffers({ statements, ordered }: Library): Offers {
  const tokens = statements.map(({ text }) => tokenizeStatement(text).map((token) => token.text));
  const index = indexTerms(countTerms(tokens));
  const known = new Map<number, number[]>();
  return (conjecture, premise, needed) => {
    if (ordered)
      return top(bm25({ ...index, size: conjecture }, vectorOf(index, premise)), needed, -1);
    if ((known.get(premise)?.length ?? 0) < needed) {
      known.set(premise, top(bm25(index, vectorOf(index, premise)), 2 * needed, -1));
    }
    return known.get(premise)!;
  };
}

/**
 * Every citation as a positive pair, and `count` negative pairs for each: statements drawn at
 * random, or those nearest to the true premise by BM25. A negative is never the conjecture, one of
 * its premises or one that it already has, and in an ordered library it stands earlier. So a small
 * library may give fewer. `excluded` has, for each conjecture, more statements that are not drawn.
 */
export function drawPairs(
  library: Library,
  kind: NegativeKind,
  count: number,
  seed = 0,
  excluded: Citations = [],
): LabelledPair[] {
  const { citations, ordered } = library;
  const offers = kind === 'random' ? randomOffers(citations, seed) : similarOffers(library);
  const pairs: LabelledPair[] = [];
  for (const conjecture of conjecturesOf(citations)) {
    const taken = new Set([conjecture, ...citations[conjecture]!, ...(excluded[conjecture] ?? [])]);
    const end = ordered ? conjecture : citations.length;
    const available = end + [...taken].filter((position) => position >= end).length;
    for (const premise of citations[conjecture]!) {
      pairs.push({ conjecture, premise, label: 1 });
      const wanted = Math.min(available, taken.size + count);
      for (const offer of offers(conjecture, premise, wanted)) {
        if (taken.size >= wanted) break;
        if (offer >= end) continue;
        if (!taken.has(offer)) pairs.push({ conjecture, premise: offer, label: 0 });
        taken.add(offer);
      }
    }
  }
  return distinctPairs(pairs);
}
