// The ranker: a fixed blend of the signals picks a shortlist, and boosted trees reorder it.
import type { Progress } from '@mathlens/core/progress';
import {
  addTrees,
  boost,
  logisticLoss,
  softmaxLoss,
  type Loss,
  type Table,
  type Tree,
} from './boosting.ts';
import { allColumns } from './columns.ts';
import { evidenceFor, type Evidence } from './evidence.ts';
import { knownConjecture, type Space } from './space.ts';
import { conjecturesOf } from '../library/task.ts';
import { top } from './top.ts';

function stacked(tables: readonly Table[]): Table {
  const values = new Float32Array(tables.reduce((sum, table) => sum + table.values.length, 0));
  let at = 0;
  for (const table of tables) {
    values.set(table.values, at);
    at += table.values.length;
  }
  return { width: tables[0]?.width ?? 1, values };
}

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

/** Each training conjecture's shortlist, with only a sample of the less likely negatives. */
export interface RankingExamples {
  table: Table;
  labels: Uint8Array;
  /** The logarithm of the number of candidates that each row stands for. */
  offsets: Float32Array;
  groupEnds: number[];
}

/** One in this many of the negatives around a rank is kept. */
function negativeStride(rank: number): number {
  if (rank < 30) return 1;
  return rank < 100 ? 4 : 12;
}

/** The table has `allColumns`. */
export function rankingExamples(space: Space, progress?: Progress): RankingExamples {
  const conjectures = conjecturesOf(space.citations);
  const tables: Table[] = [];
  const labels: number[] = [];
  const offsets: number[] = [];
  const groupEnds: number[] = [];
  conjectures.forEach((conjecture, done) => {
    const evidence = evidenceFor(space, knownConjecture(space, conjecture), allColumns);
    const premises = new Set(space.citations[conjecture]);
    const kept = shortlist(evidence).filter((candidate, rank) => {
      const stride = premises.has(candidate) ? 1 : negativeStride(rank);
      if ((rank + conjecture) % stride !== 0) return false;
      labels.push(Number(premises.has(candidate)));
      offsets.push(Math.log(stride));
      return true;
    });
    tables.push(evidence.table(kept));
    groupEnds.push(labels.length);
    progress?.('Gathering evidence', done + 1, conjectures.length);
  });
  return {
    table: stacked(tables),
    labels: Uint8Array.from(labels),
    offsets: Float32Array.from(offsets),
    groupEnds,
  };
}

interface Fit {
  table: Table;
  labels: Uint8Array;
  start: Float64Array;
  loss: Loss;
  conjectures: number;
}

/** Fewer examples get fewer trees, so a library with few citations stays near the blend. */
function fit(examples: Fit, progress?: Progress): Tree[] {
  const count = Math.min(240, Math.floor(3.2 * Math.sqrt(examples.conjectures)));
  const settings = { trees: count, depth: 5, rate: 0.08, ridge: 20, columnShare: 0.3 };
  const trees: Tree[] = [];
  for (const tree of boost(examples, settings)) {
    trees.push(tree);
    progress?.('Fitting trees', trees.length, count);
  }
  return trees;
}

/** Trees that put a conjecture's premises first. */
export function fitRanking(examples: RankingExamples, progress?: Progress): Tree[] {
  const { table, labels, offsets, groupEnds } = examples;
  const start = scoreTable([], table).map((blend, row) => blend + offsets[row]!);
  const loss = softmaxLoss(labels, groupEnds);
  return fit({ table, labels, start, loss, conjectures: groupEnds.length }, progress);
}

/** Trees that tell premises from one setting's negatives, on one scale for all conjectures. */
export function fitPairs(
  table: Table,
  labels: Uint8Array,
  conjectures: number,
  progress?: Progress,
): Tree[] {
  const blends = scoreTable([], table);
  // A constant shift changes no answer, because the threshold is chosen afterwards.
  const middle = blends.reduce((sum, blend) => sum + blend, 0) / blends.length;
  const start = blends.map((blend) => blend - middle);
  return fit({ table, labels, start, loss: logisticLoss(labels), conjectures }, progress);
}
