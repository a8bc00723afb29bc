// What a paired difference allows a finding to say. `formulas` is the size of its test set.
import { fewestFormulas, type Difference, type Interval } from '@mathlens/probe/scores';

export type Side = 'above' | 'below' | 'tied' | 'unknown';

export const verbs = {
  below: 'scores clearly below',
  tied: 'cannot be told apart from',
  above: 'beats',
};

export const points = (share: number): string => (100 * share).toFixed(1);

/** The first release gave intervals from any number of formulas, so their number counts too. */
export const isInformative = ({ low, high }: Interval, formulas: number): boolean =>
  formulas >= fewestFormulas && high - low < 1;

export function sideOf(difference: Difference, formulas: number): Side {
  if (!isInformative(difference, formulas)) return 'unknown';
  return difference.low > 0 ? 'above' : difference.high < 0 ? 'below' : 'tied';
}

export function gap(difference: Difference, formulas: number): string {
  const { value, low, high } = difference;
  const size = `${value > 0 ? '+' : ''}${points(value)} points`;
  return isInformative(difference, formulas)
    ? `${size} (95% interval ${points(low)} to ${points(high)})`
    : size;
}
