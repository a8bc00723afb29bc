/** The reference protocol's learning-rate decay and early stopping, after the epochs so far. */
export interface Schedule {
  /** The factor on the first learning rate, for the next epoch. */
  rateFactor: number;
  /** The epoch whose weights are kept, counted from 0. */
  best: number;
  stop: boolean;
}

const leastGain = 0.0001;
const patience = 5;

export function scheduleAfter(devLosses: readonly number[]): Schedule {
  let [rateFactor, best, lowest] = [1, 0, Infinity];
  devLosses.forEach((loss, epoch) => {
    if (loss >= lowest) rateFactor *= 0.1;
    lowest = Math.min(lowest, loss);
    if (loss < devLosses[best]! - leastGain) best = epoch;
  });
  return { rateFactor, best, stop: devLosses.length - 1 - best >= patience };
}
