// The losses that the trees are boosted on.

/** Fills in the loss's first and second derivative for each row, given `odds`: e to the power of each score. */
type Loss = (odds: Float64Array, gradients: Float32Array, hessians: Float32Array) => void;

/** A loss as plain data, which a thread can be sent. */
export interface Objective {
  /** 0 for a negative row. */
  weights: Float32Array;
  /** With these it is `rankingLoss`, and without them `logisticLoss`. */
  groupEnds?: readonly number[];
}

export function logisticLoss(labels: Float32Array): Loss {
  return (odds, gradients, hessians) => {
    for (let row = 0; row < labels.length; row++) {
      const chance = 1 / (1 + 1 / odds[row]!);
      gradients[row] = chance - labels[row]!;
      hessians[row] = chance * (1 - chance);
    }
  };
}

/** A premise far down the list is often one that no evidence would find, so it counts for less. */
export const attention = (chance: number): number => 1.5 * Math.sqrt(Math.sqrt(chance + 0.01));

/**
 * Cross-entropy of each premise in a softmax with its group's negatives, so that premises do not
 * compete with each other. A row of weight 0 is a negative. Each premise's term is also weighted by
 * its `attention`, which is taken as a constant.
 */
export function rankingLoss(weights: Float32Array, groupEnds: readonly number[]): Loss {
  return (odds, gradients, hessians) => {
    let start = 0;
    for (const end of groupEnds) {
      let negativeOdds = 0;
      let premises = 0;
      for (let row = start; row < end; row++) {
        // Each row's odds wait here until its gradient is known.
        gradients[row] = odds[row]!;
        if (weights[row] !== 0) premises++;
        else negativeOdds += gradients[row]!;
      }
      // This lies between weighing all conjectures alike and weighing all citations alike.
      const share = premises ** -0.6;
      let pull = 0;
      let squaredPull = 0;
      for (let row = start; row < end; row++) {
        if (weights[row] === 0) continue;
        const total = gradients[row]! + negativeOdds;
        const chance = gradients[row]! / total;
        const weight = share * weights[row]! * attention(chance);
        pull += weight / total;
        squaredPull += weight / (total * total);
        gradients[row] = weight * (chance - 1);
        hessians[row] = weight * chance * (1 - chance);
      }
      for (let row = start; row < end; row++) {
        if (weights[row] !== 0) continue;
        const own = gradients[row]!;
        gradients[row] = own * pull;
        hessians[row] = own * (pull - own * squaredPull);
      }
      start = end;
    }
  };
}
