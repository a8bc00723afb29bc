// How sentences and cells give counts, lists and estimates.
import type { Estimate } from '@mathlens/premises';
import { count, figure } from './html/table.ts';

export const counted = (number: number, noun: string): string =>
  `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const listed = (items: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'conjunction' }).format(items);

export const interval = ({ value, low, high }: Estimate): string =>
  `${figure(value)} (${figure(low)}–${figure(high)})`;

export const orBlank = (value: number | undefined): string =>
  value === undefined ? '' : figure(value);
