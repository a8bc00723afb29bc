// What a trained model answers. Suggestions import this, so it loads no tfjs.
import type { SiameseModel } from '../settings.ts';

/** Prose with LaTeX between dollars, written as in the library that the model learnt from. */
export interface TextPair {
  conjecture: string;
  premise: string;
}

/** How much of a text a model took in. */
export interface Coverage {
  /** Its words and symbols. */
  tokens: number;
  /** How many of the first were read: at most the model's `maxTokens`. */
  read: number;
  /** Those of the read ones that the model's vocabulary lacks. */
  unknown: number;
}

export interface PairScore {
  /** That the conjecture's proof needs the premise. This is the score of an experiment's pairs. */
  logOdds: number;
  /** Training takes true and false pairs equally often, so this is for such a mixture. */
  probability: number;
  /** Whether `logOdds` reaches `threshold`. Both are null if the model's file has no threshold. */
  isPremise: boolean | null;
  threshold: number | null;
  coverage: Record<keyof TextPair, Coverage>;
  /** A warning for each text that was cut, or is mostly unknown to the model. */
  notices: string[];
}

export interface TrainedModel {
  kind: SiameseModel;
  /** What holds for all its scores. */
  notices: string[];
  /** No pair's score depends on the others, and a recent text is not encoded again. */
  score(pairs: readonly TextPair[]): Promise<PairScore[]>;
  release(): Promise<void>;
}

/** What a model missed of a text, worded to follow "The conjecture" or "It". */
export function gapsIn({ tokens, read, unknown }: Coverage): string[] {
  const gaps: string[] = [];
  if (tokens === 0) gaps.push('has no word or symbol for the model to read');
  if (read < tokens) gaps.push(`is cut: the model reads the first ${read} of its ${tokens} tokens`);
  if (unknown > read / 2)
    gaps.push(`is mostly unknown to the model, which lacks ${unknown} of the ${read} tokens read`);
  return gaps;
}

export const coverageNotices = (role: keyof TextPair, coverage: Coverage): string[] =>
  gapsIn(coverage).map((gap) => `Warning: the ${role} ${gap}.`);
