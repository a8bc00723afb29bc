// Runs the signals for a conjecture, and lays their columns out as the trees read them.
import { zeros } from './arrays.ts';
import type { Table } from './trees/tree.ts';
import { signals, type Column, type SignalName } from './columns.ts';
import { addWeighted, queryOf, valueOf, type Query, type Values } from './signal.ts';
import type { Conjecture } from './conjecture.ts';
import type { Space } from './space.ts';

export interface Evidence {
  /** The weighted sum of the columns for every statement, and −∞ for the conjecture and any after it. */
  blend: Float32Array;
  /** A row for each candidate: its value in each column, and last its blend. */
  table: (candidates: readonly number[]) => Table;
}

/** Returns a function that gives a column's values. A signal runs once, when it is first needed. */
function columnReader(query: Query): (column: Column) => Values {
  const prepared: Partial<Record<SignalName, Record<string, Values>>> = {};
  return ({ signal, name }) => {
    prepared[signal] ??= signals[signal].prepare(query);
    return prepared[signal][name]!;
  };
}

export function evidenceFor(
  space: Space,
  conjecture: Conjecture,
  columns: readonly Column[],
): Evidence {
  const query = queryOf(space, conjecture);
  const valuesOf = columnReader(query);
  const sums = zeros(space.citations.length);
  for (const column of columns) {
    if (column.weight === 0 || signals[column.signal].afterBlend) continue;
    addWeighted(sums, valuesOf(column), column.weight);
  }
  const blend = zeros(sums.length);
  blend.set(sums);
  blend.fill(-Infinity, conjecture.position);
  if (conjecture.self >= 0) blend[conjecture.self] = -Infinity;
  query.blend = blend;
  const computed = columns.map(valuesOf);
  const width = columns.length + 1;
  return {
    blend,
    table(candidates) {
      const values = new Float32Array(candidates.length * width);
      [...computed, sums].forEach((column, i) => {
        if (column instanceof Float32Array) {
          for (let row = 0; row < candidates.length; row++)
            values[row * width + i] = column[candidates[row]!]!;
        } else {
          for (let row = 0; row < candidates.length; row++)
            values[row * width + i] = valueOf(column, candidates[row]!);
        }
      });
      return { width, values };
    },
  };
}
