// From the evidence about a conjecture to scores: the blend picks a shortlist, and trees reorder it.
import { addTrees, type Table, type Tree } from './trees/tree.ts';
import type { Evidence } from './evidence.ts';
import { top } from './top.ts';

/** The blend of each row, corrected by the trees. */
export function scoreTable(trees: readonly Tree[], table: Table): Float64Array {
  const { width, values } = table;
  const scores = new Float64Array(values.length / width);
  for (let row = 0; row < scores.length; row++) scores[row] = values[(row + 1) * width - 1]!;
  addTrees(trees, table, scores);
  return scores;
}

/** The trees reorder only the best of the blend. On PS-ProofWiki these hold nine premises in ten. */
export function shortlist({ blend }: Evidence): number[] {
  return top(blend, 300, -Infinity);
}

/** A score for every statement. Those off the shortlist keep the order of the blend, below it. */
export function scoreAll(trees: readonly Tree[], evidence: Evidence): Float64Array {
  const candidates = shortlist(evidence);
  const refined = scoreTable(trees, evidence.table(candidates));
  const scores = new Float64Array(evidence.blend);
  if (!candidates.length) return scores;
  const drop = evidence.blend[candidates.at(-1)!]! - Math.min(...refined) + 1e-3;
  for (let at = 0; at < scores.length; at++) scores[at]! -= drop;
  candidates.forEach((candidate, row) => (scores[candidate] = refined[row]!));
  return scores;
}
