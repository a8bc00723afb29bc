// What the ranker learns from: each training conjecture's shortlist, with its premises marked.
import type { Progress } from '@mathlens/core/progress';
import { ranksOf } from '../../evaluation/metrics.ts';
import { recycling } from '../arrays.ts';
import { baselineScores } from '../baselines.ts';
import type { Table } from './tree.ts';
import type { Column } from '../columns.ts';
import type { Asked } from '../conjecture.ts';
import { evidenceFor } from '../evidence.ts';
import { askedInTraining, trainingQuestions, type TrainingQuestion } from './questions.ts';
import { shortlist } from '../scoring.ts';
import { packedSpace, threadsToAsk, type Space } from '../space.ts';
import { inParts, type Job, type ThreadOptions } from '../threads/threads.ts';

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
  /** Whether the questions are only a sample of the library's conjectures. */
  sampled: boolean;
}

/** The rows of one question, counted from its first. */
interface Group {
  values: Float32Array;
  labels: number[];
  offsets: number[];
  uncited?: Omit<UncitedPremises, 'group'>;
}

/** One in this many of the negatives around a rank is kept. */
function negativeStride(rank: number): number {
  if (rank < 30) return 1;
  return rank < 100 ? 4 : 12;
}

/** The premises that can be found, and that no statement but the conjecture cites. */
function uncitedOf({ space, conjecture }: Asked, premises: readonly number[]): number[] {
  const own = Number(conjecture.self >= 0);
  return premises.filter((at) => at < conjecture.position && space.graph.timesCited[at] === own);
}

function groupOf(space: Space, columns: readonly Column[], question: TrainingQuestion): Group {
  const { self } = question;
  const asked = askedInTraining(space, question);
  const evidence = evidenceFor(asked.space, asked.conjecture, columns);
  const premises = space.citations[self]!;
  const labels: number[] = [];
  const offsets: number[] = [];
  const kept = shortlist(evidence).filter((candidate, rank) => {
    const isPremise = premises.includes(candidate);
    const stride = isPremise ? 1 : negativeStride(rank);
    if ((rank + self) % stride !== 0) return false;
    labels.push(Number(isPremise));
    offsets.push(Math.log(stride));
    return true;
  });
  const group = { values: evidence.table(kept).values, labels, offsets };
  const fresh = uncitedOf(asked, premises);
  if (fresh.length === 0) return group;
  const rows = kept.flatMap((candidate, row) => (fresh.includes(candidate) ? [row] : []));
  const bm25Ranks = ranksOf(baselineScores('bm25', asked), self, fresh);
  return { ...group, uncited: { rows, bm25Ranks } };
}

interface Asking {
  space: Space;
  columns: readonly Column[];
  questions: TrainingQuestion[];
}

export function groupMaker({ space, columns, questions }: Asking): (question: number) => Group {
  return (question) => recycling(() => groupOf(space, columns, questions[question]!));
}

const gathering: Job<Asking, Group> = {
  prepare: groupMaker,
  module: () => import.meta.resolve('./examples.ts'),
  pack: (asking) => ({ ...asking, space: packedSpace(asking.space) }),
};

function stacked(groups: readonly Group[], width: number): Omit<RankingExamples, 'sampled'> {
  const rows = groups.reduce((sum, { labels }) => sum + labels.length, 0);
  const table = { width, values: new Float32Array(rows * width) };
  const [labels, offsets] = [new Uint8Array(rows), new Float32Array(rows)];
  const groupEnds: number[] = [];
  const uncited: UncitedPremises[] = [];
  groups.forEach((one, group) => {
    const first = groupEnds.at(-1) ?? 0;
    table.values.set(one.values, first * width);
    labels.set(one.labels, first);
    offsets.set(one.offsets, first);
    groupEnds.push(first + one.labels.length);
    if (one.uncited)
      uncited.push({ ...one.uncited, group, rows: one.uncited.rows.map((row) => first + row) });
  });
  return { table, labels, offsets, groupEnds, uncited };
}

export function rankingExamples(
  space: Space,
  columns: readonly Column[],
  progress?: Progress,
  { threads }: ThreadOptions = {},
): RankingExamples {
  const { questions, sampled } = trainingQuestions(space);
  const parts = questions.length;
  const groups = inParts(
    gathering,
    { space, columns, questions },
    { parts, threads: threadsToAsk(space, parts, threads) },
    (done) => progress?.('Gathering evidence', done, parts),
  );
  return { ...stacked(groups, columns.length + 1), sampled };
}
