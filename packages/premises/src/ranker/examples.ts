// What the ranker learns from: each training conjecture's shortlist, with its premises marked.
import type { Progress } from '@mathlens/core/progress';
import { ranksOf } from '../evaluation/metrics.ts';
import { conjecturesOf } from '../library/task.ts';
import { baselineScores } from './baselines.ts';
import type { Table } from './boosting.ts';
import type { Column } from './columns.ts';
import { asWritten, knownConjecture, type Asked } from './conjecture.ts';
import { evidenceFor } from './evidence.ts';
import { shortlist } from './scoring.ts';
import type { Space } from './space.ts';

/** The premises of one question that nothing else cites. */
export interface UncitedPremises {
  group: number;
  /** Of those that are on the shortlist. */
  rows: number[];
  /** Of them all. */
  bm25Ranks: number[];
}

/** A group of rows for each question: its shortlist, with only a sample of the less likely negatives. */
export interface RankingExamples {
  table: Table;
  labels: Uint8Array;
  /** The logarithm of the number of candidates that each row stands for. */
  offsets: Float32Array;
  groupEnds: number[];
  uncited: UncitedPremises[];
}

function stacked(tables: readonly Table[]): Table {
  const values = new Float32Array(tables.reduce((sum, table) => sum + table.values.length, 0));
  let at = 0;
  for (const table of tables) {
    values.set(table.values, at);
    at += table.values.length;
  }
  return { width: tables[0]?.width ?? 1, values };
}

/** One in this many of the negatives around a rank is kept. */
function negativeStride(rank: number): number {
  if (rank < 30) return 1;
  return rank < 100 ? 4 : 12;
}

/** With fewer conjectures than this, an ordered library shows each of them in both ways. */
const fewConjectures = 3000;
/** One question in this many is asked without the signal of its title, which a new statement lacks. */
const untitledStride = 5;

/**
 * An author adds statements at the end of a text and in its middle, so those of an ordered library
 * are asked with and without what follows them.
 */
function trainingQuestions(space: Space): { self: number; atEnd: boolean }[] {
  const conjectures = conjecturesOf(space.citations).filter(
    (self) => !space.ordered || space.citations[self]![0]! < self,
  );
  return conjectures.flatMap((self, count) => {
    if (!space.ordered) return [{ self, atEnd: false }];
    if (conjectures.length >= fewConjectures) return [{ self, atEnd: count % 2 === 0 }];
    return [false, true].map((atEnd) => ({ self, atEnd }));
  });
}

/** The premises that can be found, and that no statement but the conjecture cites. */
function uncitedOf({ space, conjecture }: Asked, premises: readonly number[]): number[] {
  const own = Number(conjecture.self >= 0);
  return premises.filter((at) => at < conjecture.position && space.graph.timesCited[at] === own);
}

export function rankingExamples(
  space: Space,
  columns: readonly Column[],
  progress?: Progress,
): RankingExamples {
  const questions = trainingQuestions(space);
  const tables: Table[] = [];
  const labels: number[] = [];
  const offsets: number[] = [];
  const groupEnds: number[] = [];
  const uncited: UncitedPremises[] = [];
  questions.forEach(({ self, atEnd }, group) => {
    const asked = atEnd
      ? asWritten(space, self)
      : { space, conjecture: knownConjecture(space, self) };
    if (group % untitledStride === 0) asked.conjecture.title = undefined;
    const evidence = evidenceFor(asked.space, asked.conjecture, columns);
    const premises = space.citations[self]!;
    const firstRow = labels.length;
    const kept = shortlist(evidence).filter((candidate, rank) => {
      const isPremise = premises.includes(candidate);
      const stride = isPremise ? 1 : negativeStride(rank);
      if ((rank + self) % stride !== 0) return false;
      labels.push(Number(isPremise));
      offsets.push(Math.log(stride));
      return true;
    });
    const fresh = uncitedOf(asked, premises);
    if (fresh.length > 0) {
      const rows = kept.flatMap((candidate, row) =>
        fresh.includes(candidate) ? [firstRow + row] : [],
      );
      uncited.push({ group, rows, bm25Ranks: ranksOf(baselineScores('bm25', asked), self, fresh) });
    }
    tables.push(evidence.table(kept));
    groupEnds.push(labels.length);
    progress?.('Gathering evidence', group + 1, questions.length);
  });
  return {
    table: stacked(tables),
    labels: Uint8Array.from(labels),
    offsets: Float32Array.from(offsets),
    groupEnds,
    uncited,
  };
}
