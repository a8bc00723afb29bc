// The pairs that a batch is trained on, in-batch negatives included.
import { shuffled, type Random } from '@mathlens/core/random';
import type { Citations, LabelledPair, Pair } from '../library/task.ts';

/** A batch's pairs, and the place of each of their statements among its vectors. */
export interface FilledBatch {
  items: readonly LabelledPair[];
  batchIndexOf: Map<number, number>;
}

export interface PairInputs {
  /** The batch indices of each pair's statements. */
  conjectures: Int32Array;
  premises: Int32Array;
  /** 1 for a positive pair, and −1 for a negative one. */
  signs: Float32Array;
  /** Each pair's weight in the loss. */
  shares: Float32Array;
}

/** The pairs of the batch's conjectures with its other candidates, except their known premises. */
function crossedPairs(pairs: readonly Pair[], citations: Citations): Pair[] {
  const candidates = [...new Set(pairs.map(({ premise }) => premise))];
  return [...new Set(pairs.map(({ conjecture }) => conjecture))].flatMap((conjecture) =>
    candidates
      .filter((premise) => premise !== conjecture && !citations[conjecture]!.includes(premise))
      .map((premise) => ({ conjecture, premise })),
  );
}

/** Lays out a batch's pairs, and fills what is left of `capacity` with negatives from within it. */
export function pairInputs(
  { items, batchIndexOf }: FilledBatch,
  {
    capacity,
    batchNegatives,
    citations,
  }: { capacity: number; batchNegatives: number; citations: Citations },
  random: Random,
): PairInputs {
  const crossed =
    batchNegatives > 0
      ? shuffled(crossedPairs(items, citations), random).slice(0, capacity - items.length)
      : [];
  const negatives = items.filter(({ label }) => !label).length;
  // The in-batch negatives take their weight from the labelled ones, so the classes stay balanced.
  const inBatchShare = crossed.length > 0 ? batchNegatives : 0;
  const labelledNegativeWeight = 1 - inBatchShare;
  const inBatchNegativeWeight = (inBatchShare * negatives) / crossed.length;
  const inputs = {
    conjectures: new Int32Array(capacity),
    premises: new Int32Array(capacity),
    signs: new Float32Array(capacity).fill(-1),
    shares: new Float32Array(capacity),
  };
  [...items, ...crossed].forEach(({ conjecture, premise }, at) => {
    inputs.conjectures[at] = batchIndexOf.get(conjecture)!;
    inputs.premises[at] = batchIndexOf.get(premise)!;
    if (at >= items.length) {
      inputs.shares[at] = inBatchNegativeWeight / items.length;
    } else if (items[at]!.label) {
      inputs.signs[at] = 1;
      inputs.shares[at] = 1 / items.length;
    } else {
      inputs.shares[at] = labelledNegativeWeight / items.length;
    }
  });
  return inputs;
}
