// Asks a trained index about one conjecture: from a question to a score for every statement.
import { InputError } from '@mathlens/core/errors';
import { knownConjecture, newConjecture, type Conjecture } from './conjecture.ts';
import type { PremiseIndex } from './storage/index-file.ts';
import { rankerScores } from './ranker.ts';
import { embedFurther } from './sentence-encoder.ts';

/** A statement of the library by its position, or a new one, which stands `before` a position or at the end. */
export type Question = { self: number } | { text: string; before?: number };

export interface Ranking {
  conjecture: Conjecture;
  /** Logits. A statement that cannot be a premise, as a later one cannot, has −∞. */
  scores: Float32Array;
}

function rankingOf(index: PremiseIndex, question: Question, embedding?: Float32Array): Ranking {
  const { space } = index;
  const conjecture =
    'self' in question
      ? knownConjecture(space, question.self)
      : { ...newConjecture(space, question.text, question.before), embedding };
  return { conjecture, scores: Float32Array.from(rankerScores(index, { space, conjecture })) };
}

/** For an index without a sentence encoder, which needs no waiting. */
export function rankByTerms(index: PremiseIndex, question: Question): Ranking {
  if (index.encoder && 'text' in question) {
    throw new InputError(
      'This index has a sentence encoder, which must be waited for. Call "await askPremises(…)".',
    );
  }
  return rankingOf(index, question);
}

export async function rank(index: PremiseIndex, question: Question): Promise<Ranking> {
  if (!index.encoder || 'self' in question) return rankingOf(index, question);
  const texts = { statements: [question], macros: index.space.macros };
  return rankingOf(index, question, await embedFurther(index.encoder, texts));
}
