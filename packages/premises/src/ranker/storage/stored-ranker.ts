// A trained ranker as an index stores it: by the names of its columns, so that it gives the same
// answers whatever signals are added, and whatever their order and weights become.
import { InputError } from '@mathlens/core/errors';
import type { Tree } from '../trees/tree.ts';
import { allColumns, fullName } from '../columns.ts';
import type { Ranker } from '../ranker.ts';
import { version1Weights } from './version-1.ts';

/** A node has the name of the column that it splits on, or `blend`. A leaf has null. */
type StoredTree = Omit<Tree, 'column'> & { column: (string | null)[] };

export interface StoredRanker {
  /** In the order in which the blend sums them, on which its last digits depend. */
  columns: { name: string; weight: number }[];
  trees: StoredTree[];
}

/** The name of each position in a table of evidence. */
const tableNames = (columns: StoredRanker['columns']): string[] => [
  ...columns.map(({ name }) => name),
  'blend',
];

function withNames(columns: StoredRanker['columns'], trees: readonly Tree[]): StoredRanker {
  const names = tableNames(columns);
  const nameAt = (position: number): string | null => (position < 0 ? null : names[position]!);
  return { columns, trees: trees.map((tree) => ({ ...tree, column: tree.column.map(nameAt) })) };
}

export function storeRanker({ columns, trees }: Ranker): StoredRanker {
  const named = columns.map((column) => ({ name: fullName(column), weight: column.weight }));
  return withNames(named, trees);
}

/** Version 1 stored only trees, with positions for columns. */
export function fromVersion1(trees: readonly Tree[]): StoredRanker {
  const columns = Object.entries(version1Weights).flatMap(([signal, weights]) =>
    Object.entries(weights).map(([name, weight]) => ({ name: `${signal}.${name}`, weight })),
  );
  return withNames(columns, trees);
}

export function restoreRanker(path: string, stored: StoredRanker): Ranker {
  const available = new Map(allColumns.map((column) => [fullName(column), column]));
  const positions = new Map(tableNames(stored.columns).map((name, position) => [name, position]));
  function lookUp<T>(known: Map<string, T>, name: string): T {
    if (known.has(name)) return known.get(name)!;
    throw new InputError(
      `${path} ranks by the column "${name}", which this release does not compute. Upgrade mathlens, or make the index again with "mathlens premises train".`,
    );
  }
  const positionOf = (name: string | null): number =>
    name === null ? -1 : lookUp(positions, name);
  return {
    columns: stored.columns.map(({ name, weight }) => ({ ...lookUp(available, name), weight })),
    trees: stored.trees.map((tree) => ({ ...tree, column: tree.column.map(positionOf) })),
  };
}
