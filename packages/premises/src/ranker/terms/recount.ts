// A library's term counts after an edit, without reading the unchanged statements again.
import type { TermCounts } from './term-counts.ts';

/** A statement's row in one of the two tables. */
export interface Row {
  isFresh: boolean;
  row: number;
}

/** The rows of `old` and `fresh` in this order. It equals a count of the whole library from scratch. */
export function recount(old: TermCounts, fresh: TermCounts, rows: readonly Row[]): TermCounts {
  // One numbering for both tables: a fresh term has the id of its old self, or else one after them.
  const freshIds = new Map(fresh.terms.map((term, id) => [term, id]));
  const joint = Int32Array.from(fresh.terms, (_, id) => old.terms.length + id);
  old.terms.forEach((term, id) => {
    const freshId = freshIds.get(term);
    if (freshId !== undefined) joint[freshId] = id;
  });

  const starts = new Int32Array(rows.length + 1);
  rows.forEach(({ isFresh, row }, at) => {
    const from = (isFresh ? fresh : old).starts;
    starts[at + 1] = starts[at]! + from[row + 1]! - from[row]!;
  });
  const ids = new Int32Array(starts[rows.length]!);
  const counts = new Uint8Array(ids.length);
  const terms: string[] = [];
  const renumbered = new Int32Array(old.terms.length + fresh.terms.length).fill(-1);
  rows.forEach(({ isFresh, row }, statement) => {
    const table = isFresh ? fresh : old;
    for (let at = table.starts[row]!, to = starts[statement]!; at < table.starts[row + 1]!; at++) {
      const id = table.ids[at]!;
      const key = isFresh ? joint[id]! : id;
      if (renumbered[key]! < 0) renumbered[key] = terms.push(table.terms[id]!) - 1;
      ids[to] = renumbered[key]!;
      counts[to++] = table.counts[at]!;
    }
  });
  return { terms, starts, ids, counts };
}
