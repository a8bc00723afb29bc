// Asks a trained index about one conjecture: from a question to a score for every statement.
import { evidenceFor } from './evidence.ts';
import type { PremiseIndex } from './index-file.ts';
import { scoreAll } from './ranker.ts';
import { knownConjecture, newConjecture, type Conjecture } from './space.ts';

/** A statement of the library by its position, or a new one, which stands `before` a position or at the end. */
export type Question = { self: number } | { text: string; before?: number };

export interface Ranking {
  conjecture: Conjecture;
  /** Logits. A statement that cannot be a premise, as a later one cannot, has −∞. */
  scores: Float32Array;
}

/** For an index without a sentence encoder, which needs no waiting. */
export function rankByTerms({ space, columns, trees }: PremiseIndex, question: Question): Ranking {
  const conjecture =
    'self' in question
      ? knownConjecture(space, question.self)
      : newConjecture(space, question.text);
  const scores = scoreAll(trees, evidenceFor(space, conjecture, columns));
  return { conjecture, scores: Float32Array.from(scores) };
}

export function rank(index: PremiseIndex, question: Question): Promise<Ranking> {
  return Promise.resolve(rankByTerms(index, question));
}
