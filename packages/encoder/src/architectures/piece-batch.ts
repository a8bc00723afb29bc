import type { Tensor } from '@tensorflow/tfjs';

/** A batch of pieces, whose rows may each hold several texts end to end. All are `int32`. */
export interface PieceBatch {
  /** [places], the rows of all length buckets one after another. One bucket may be [rows, length]. */
  pieces: Tensor;
  /** [places]. Each text counts its own, from the config's `firstPosition`. */
  positions: Tensor;
  /** [rows, length] for each length bucket. Pieces with the same number are of one text. */
  segments: Tensor[];
  /** [places], which text of a pair each piece is in. The first, unless given. */
  types?: Tensor;
}
