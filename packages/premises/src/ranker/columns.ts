// The columns of all the signals, in the order in which a new ranker takes them.
import type { Signal } from './signal.ts';
import * as table from './signals/table.ts';
import type { Space } from './space.ts';
import { version1Weights } from './storage/version-1.ts';

export type SignalName = keyof typeof table;
export const signals: Record<SignalName, Signal> = table;

export interface Column {
  signal: SignalName;
  name: string;
  /** In the blend. */
  weight: number;
}

/** Such as `text.cosine`. */
export const fullName = ({ signal, name }: Column): string => `${signal}.${name}`;

/**
 * Boosting draws columns by position, so their order decides which trees a library gets. The signals
 * of version 1 come first, from what any library has to what needs many citations; others follow by name.
 */
export const signalNames = [
  ...new Set([...Object.keys(version1Weights), ...Object.keys(signals).sort()]),
] as SignalName[];

export const allColumns: readonly Column[] = signalNames.flatMap((signal) =>
  Object.entries(signals[signal].columns).map(([name, weight]) => ({ signal, name, weight })),
);

/** The columns that a new ranker of this library takes. */
export function columnsFor(space: Space): Column[] {
  const suited = signalNames.filter((signal) => signals[signal].suits?.(space) ?? true);
  const suitable = allColumns.filter(({ signal }) => suited.includes(signal));
  if (!space.ordered) return suitable;
  return suitable.map((column) => ({
    ...column,
    weight: signals[column.signal].orderedWeights?.[column.name] ?? column.weight,
  }));
}
