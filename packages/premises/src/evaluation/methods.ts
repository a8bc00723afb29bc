// Trains the ranker or a baseline on a task, and scores its pairs or ranks its library.
import type { Progress } from '@mathlens/core/progress';
import { recycling } from '../ranker/arrays.ts';
import { baselineScores } from '../ranker/baselines.ts';
import type { Table } from '../ranker/trees/tree.ts';
import { columnsFor } from '../ranker/columns.ts';
import { evidenceFor } from '../ranker/evidence.ts';
import type { ThreadOptions } from '../ranker/threads/threads.ts';
import { rankWith, type PairScores, type PremiseRanks } from './evaluation.ts';
import type { Method } from '../names.ts';
import { drawPairs } from '../library/negatives.ts';
import { fitPairs } from '../ranker/trees/fitting.ts';
import { rankerScores, trainRanker } from '../ranker/ranker.ts';
import { scoreTable } from '../ranker/scoring.ts';
import { knownConjecture, type Asked } from '../ranker/conjecture.ts';
import { librarySpace, type Space } from '../ranker/space.ts';
import {
  citationsOf,
  conjecturesOf,
  distinctPairs,
  rowsByConjecture,
  type LabelledPair,
  type Pair,
  type PairTask,
} from '../library/task.ts';

/** All that a method sees of a task: the texts and the train positives. Dev and test cannot leak. */
export function trainingSpace(task: PairTask, threads?: number): Space {
  const { statements, ordered, references, macros, embeddings } = task;
  const citations = citationsOf(task.train, statements.length);
  return librarySpace({ statements, citations, ordered, references, macros, embeddings }, threads);
}

/**
 * PS-ProofWiki's similar negatives for training are all statements of the train split, and those
 * for dev are not. Trees would take any other statement for a premise, so they also get negatives
 * from the whole library.
 */
function rankerPairs(task: PairTask, { citations }: Space): LabelledPair[] {
  const { statements, train, negatives, trainNegatives } = task;
  const narrow = negatives === 'similar' && trainNegatives === 'published';
  return distinctPairs(
    narrow ? [...train, ...drawPairs({ statements, citations }, negatives, 5)] : train,
  );
}

/** A table for each list, with a row for each pair. `describe` runs once for each conjecture. */
function pairTables(
  lists: readonly (readonly Pair[])[],
  describe: (conjecture: number) => (premises: number[]) => Table,
  progress?: Progress,
): Table[] {
  const groups = lists.map(rowsByConjecture);
  const conjectures = [...new Set(groups.flatMap((group) => [...group.keys()]))];
  const tables = lists.map((): Table => ({ width: 1, values: new Float32Array(0) }));
  const fillRows = (conjecture: number): void => {
    const tableOf = describe(conjecture);
    lists.forEach((pairs, list) => {
      const rows = groups[list]!.get(conjecture);
      if (!rows) return;
      const { width, values } = tableOf(rows.map((row) => pairs[row]!.premise));
      if (!tables[list]!.values.length)
        tables[list] = { width, values: new Float32Array(pairs.length * width) };
      rows.forEach((row, i) =>
        tables[list]!.values.set(values.subarray(i * width, (i + 1) * width), row * width),
      );
    });
  };
  conjectures.forEach((conjecture, done) => {
    recycling(() => fillRows(conjecture));
    progress?.('Scoring pairs', done + 1, conjectures.length);
  });
  return tables;
}

/**
 * `scorePairs` for settings that differ only in their negatives, at little more than the cost of
 * one: the evidence about a conjecture is gathered once.
 */
export function scoreSettings(
  method: Method,
  tasks: readonly PairTask[],
  progress?: Progress,
  options?: ThreadOptions,
): PairScores[] {
  const space = trainingSpace(tasks[0]!, options?.threads);
  const knowledge = ({ statements, train }: PairTask): string =>
    JSON.stringify([statements, citationsOf(train, statements.length)]);
  if (tasks.length > 1 && new Set(tasks.map(knowledge)).size > 1) {
    throw new RangeError(
      'Settings that are scored together must share their statements and train positives.',
    );
  }
  const trains = tasks.map((task) => (method === 'ranker' ? rankerPairs(task, space) : []));
  const tables = pairTables(
    tasks.flatMap(({ dev, test }, i) => [trains[i]!, dev, test]),
    (position) => {
      const conjecture = knownConjecture(space, position);
      if (method === 'ranker') return evidenceFor(space, conjecture, columnsFor(space)).table;
      const scores = baselineScores(method, { space, conjecture });
      return (premises) => ({ width: 1, values: Float32Array.from(premises, (at) => scores[at]!) });
    },
    progress,
  );
  return trains.map((train, i) => {
    const labels = Uint8Array.from(train, ({ label }) => label);
    const conjectures = conjecturesOf(space.citations).length;
    const trees = train.length ? fitPairs(tables[3 * i]!, labels, conjectures, progress) : [];
    const scores = (table: Table): number[] =>
      Array.from(scoreTable(trees, table), (score) => Number(score.toPrecision(7)));
    return { dev: scores(tables[3 * i + 1]!), test: scores(tables[3 * i + 2]!) };
  });
}

/** Trains the method on the train pairs, and scores each dev and test row on its own. */
export function scorePairs(
  method: Method,
  task: PairTask,
  progress?: Progress,
  options?: ThreadOptions,
): PairScores {
  return scoreSettings(method, [task], progress, options)[0]!;
}

/** Trains the method on the train positives. The result scores every statement for a conjecture. */
export function trainRanking(
  method: Method,
  task: PairTask,
  progress?: Progress,
  options?: ThreadOptions,
): (conjecture: number) => ArrayLike<number> {
  const space = trainingSpace(task, options?.threads);
  const asked = (self: number): Asked => ({ space, conjecture: knownConjecture(space, self) });
  if (method !== 'ranker') return (self) => baselineScores(method, asked(self));
  const ranker = trainRanker(space, progress, options);
  return (self) => rankerScores(ranker, asked(self));
}

/** Trains the method, and ranks the whole library for each dev and test conjecture. */
export function rankPremises(
  method: Method,
  task: PairTask,
  progress?: Progress,
  options?: ThreadOptions,
): Record<'dev' | 'test', PremiseRanks[]> {
  const scoresFor = trainRanking(method, task, progress, options);
  return {
    dev: rankWith(task, 'dev', scoresFor, progress),
    test: rankWith(task, 'test', scoresFor, progress),
  };
}
