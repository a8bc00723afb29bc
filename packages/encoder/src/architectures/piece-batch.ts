import type { Tensor } from '@tensorflow/tfjs';

/**
 * A decoder's state at a piece depends only on the prefix that the piece ends, so texts that begin
 * alike need those states once. Attention alone still sees each text whole, in its row.
 */
export interface SharedPrefixes<T> {
  /** [places], the prefix that ends at each place of the rows. */
  prefixAt: T;
  /** [prefixes], a place at which each prefix ends. */
  placeOf: T;
}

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
  /** With this, `pieces`, `positions` and all states have a row for each prefix, not each place. */
  prefixes?: SharedPrefixes<Tensor>;
}
