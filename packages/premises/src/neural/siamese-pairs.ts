import { shuffled, type Random } from '@mathlens/core/random';
import type { Citations, LabelledPair, Pair } from '../library/task.ts';

export interface PairInputs {
  /** The seats of each pair's statements. */
  conjectures: Int32Array;
  premises: Int32Array;
  signs: Float32Array;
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
  { items, seatOf }: { items: readonly LabelledPair[]; seatOf: Map<number, number> },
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
  const moved = crossed.length > 0 ? batchNegatives : 0;
  const negatives = items.filter(({ label }) => !label).length;
  const inputs = {
    conjectures: new Int32Array(capacity),
    premises: new Int32Array(capacity),
    signs: new Float32Array(capacity).fill(-1),
    shares: new Float32Array(capacity),
  };
  [...items, ...crossed].forEach(({ conjecture, premise }, at) => {
    inputs.conjectures[at] = seatOf.get(conjecture)!;
    inputs.premises[at] = seatOf.get(premise)!;
    const label = items[at]?.label;
    if (label) inputs.signs[at] = 1;
    const weight = label === undefined ? (moved * negatives) / crossed.length : label || 1 - moved;
    inputs.shares[at] = weight / items.length;
  });
  return inputs;
}
