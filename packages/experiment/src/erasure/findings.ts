// What erasure finds, as results.json holds it.
import type { Scores } from '@mathlens/probe';
import type { LossEffects } from '@mathlens/probe/erasure';
import type { TokenKind } from './token-kinds.ts';

export type Condition = keyof LossEffects;

/** What one condition removes. For a control, the shares are means over its draws. */
export interface Removal {
  variance: number;
  /** The share of the probe's subspace that goes with it. */
  overlap: number;
  /** The test scores of a probe that is trained on what is left, for a control by its first draw. */
  retrained: Scores;
}

export interface KindLosses {
  kind: 'all' | TokenKind;
  formulas: number;
  pieces: number;
  effects: LossEffects;
}

export interface Erasure {
  predicts: 'next' | 'masked';
  /** For an encoder: how far apart the pieces lie that one pass masks. */
  maskStride?: number;
  rank: number;
  /** How many blocks read the erased layer before the head does. */
  blocksAfter: number;
  /** Set if the other probes had each formula twice over. */
  readOnce?: true;
  removals: Record<Condition, Removal>;
  /** `all` comes first. A kind that no test formula has is left out. */
  kinds: KindLosses[];
}

/** Why a model could not be studied, in whole sentences. */
export interface NoErasure {
  obstacle: string;
}
