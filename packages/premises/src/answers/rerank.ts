// Lets a trained pair model reorder the ranker's best candidates.
import { InputError } from '@mathlens/core/errors';
import { rerankDefaults } from '../names.ts';
import { coverageNotices, type TrainedModel } from '../neural/trained/trained-model.ts';
import { rounded, type Setting, type Why } from './why.ts';

export interface Reranking {
  /** From `openPairModel`. */
  model: TrainedModel;
  /** How many of the ranker's best it reorders, or as many as are asked for if that is more. */
  candidates?: number;
  /** The model's part in the order: 0 leaves the ranker's, and 1 goes by the model alone. */
  weight?: number;
}

/** A statement that may be suggested. */
export interface Candidate {
  /** Its position in the library. */
  at: number;
  logit: number;
  /** The shares of all possible premises add up to 1. */
  share: number;
  reranked?: Why['reranked'];
}

/** How many candidates to rerank for `count` suggestions. */
export function rerankedCount(
  { candidates = rerankDefaults.candidates }: Reranking,
  count: number,
): number {
  if (!Number.isInteger(candidates) || candidates < 1)
    throw new InputError(`Reranking takes a whole number of candidates from 1, not ${candidates}.`);
  return Math.max(candidates, count);
}

/** Mixes the ranker's logits with the model's log-odds. The candidates' joint share is dealt anew. */
export async function rerank(
  { space, conjecture }: Pick<Setting, 'space' | 'conjecture'>,
  best: readonly Candidate[],
  { model, weight = rerankDefaults.weight }: Reranking,
): Promise<{ candidates: Candidate[]; notices: string[] }> {
  if (!(weight >= 0 && weight <= 1))
    throw new InputError(`The weight of a reranking model is from 0 to 1, not ${weight}.`);
  if (best.length === 0) return { candidates: [], notices: [] };
  const scores = await model.score(
    best.map(({ at }) => ({ conjecture: conjecture.text, premise: space.statements[at]!.text })),
  );
  const mixed = best
    .map(({ at, logit }, place) => {
      const { logOdds, coverage } = scores[place]!;
      const reranked = { from: place + 1, logOdds: rounded(logOdds), ...coverage.premise };
      return { at, logit: (1 - weight) * logit + weight * logOdds, reranked };
    })
    .sort((a, b) => b.logit - a.logit);
  const odds = mixed.map(({ logit }) => Math.exp(logit - mixed[0]!.logit));
  const totalOdds = odds.reduce((sum, one) => sum + one, 0);
  const jointShare = best.reduce((sum, { share }) => sum + share, 0);
  return {
    candidates: mixed.map((one, at) => ({ ...one, share: (jointShare * odds[at]!) / totalOdds })),
    notices: coverageNotices('conjecture', scores[0]!.coverage.conjecture),
  };
}
