// Runs the signals for a conjecture, and lays their columns out as the trees read them.
import type { Table } from './boosting.ts';
import { signals, type Column, type SignalName } from './columns.ts';
import { addWeighted, queryOf, valueOf, type Values } from './signal.ts';
import type { Conjecture, Space } from './space.ts';

export interface Evidence {
  /** The weighted sum of the columns for every statement, and −∞ for the conjecture itself. */
  blend: Float32Array;
  /** A row for each candidate: its value in each column, and last its blend. */
  table: (candidates: readonly number[]) => Table;
}

/** Only the signals that these columns belong to are run, each of them once. */
function computeColumns(
  space: Space,
  conjecture: Conjecture,
  columns: readonly Column[],
): Values[] {
  const query = queryOf(space, conjecture);
  const prepared: Partial<Record<SignalName, Record<string, Values>>> = {};
  return columns.map(({ signal, name }) => {
    prepared[signal] ??= signals[signal].prepare(query);
    return prepared[signal][name]!;
  });
}

export function evidenceFor(
  space: Space,
  conjecture: Conjecture,
  columns: readonly Column[],
): Evidence {
  const computed = computeColumns(space, conjecture, columns);
  const sums = new Float32Array(space.citations.length);
  columns.forEach(({ weight }, i) => {
    if (weight !== 0) addWeighted(sums, computed[i]!, weight);
  });
  const blend = sums.slice();
  if (conjecture.self >= 0) blend[conjecture.self] = -Infinity;
  const width = columns.length + 1;
  return {
    blend,
    table(candidates) {
      const values = new Float32Array(candidates.length * width);
      [...computed, sums].forEach((column, i) => {
        for (let row = 0; row < candidates.length; row++)
          values[row * width + i] = valueOf(column, candidates[row]!);
      });
      return { width, values };
    },
  };
}
