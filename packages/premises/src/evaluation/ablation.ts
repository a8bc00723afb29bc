import type { Progress } from '@mathlens/core/progress';
import type { Table } from '../ranker/trees/tree.ts';
import { evaluateRanking, type RankingEvaluation } from './evaluation.ts';
import { trainingSpace } from './methods.ts';
import { ranksOf } from './metrics.ts';
import { rankingExamples } from '../ranker/trees/examples.ts';
import { fitRanking } from '../ranker/trees/fitting.ts';
import { scoreTable, shortlist } from '../ranker/scoring.ts';
import { columnsFor, type Column, type SignalName } from '../ranker/columns.ts';
import { evidenceFor } from '../ranker/evidence.ts';
import { knownConjecture } from '../ranker/conjecture.ts';
import { citationsOf, conjecturesOf, type PairTask } from '../library/task.ts';

/** Blanks the columns of the other signals, and takes their share out of the blend. */
function keepOnly(
  { width, values }: Table,
  all: readonly Column[],
  kept: readonly SignalName[],
): Table {
  const columns = [...all.keys()].filter((column) => kept.includes(all[column]!.signal));
  if (columns.length === all.length) return { width, values };
  // Summed afresh: subtracting would leave rounding errors from which trees can learn.
  const result = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += width) {
    for (const column of columns) {
      result[start + column] = values[start + column]!;
      result[start + width - 1]! += all[column]!.weight * values[start + column]!;
    }
  }
  return { width, values: result };
}

/**
 * Retrains the ranker with each choice of signals, and evaluates it on dev. All choices reorder the
 * full ranker's shortlist, and a signal that is left out still seeds `graph` and `expansion`.
 */
export function ablateRanker(
  task: PairTask,
  choices: readonly (readonly SignalName[])[],
  progress?: Progress,
): RankingEvaluation[] {
  const space = trainingSpace(task);
  const columns = columnsFor(space);
  const examples = rankingExamples(space, columns, progress);
  const gold = citationsOf(task.dev, task.statements.length);
  const asked = conjecturesOf(gold).map((conjecture) => {
    const evidence = evidenceFor(space, knownConjecture(space, conjecture), columns);
    // In the library's order, so that a tie does not fall to the full blend.
    const candidates = shortlist(evidence).sort((a, b) => a - b);
    const blendRanks = ranksOf(evidence.blend, conjecture, gold[conjecture]!);
    return { conjecture, candidates, blendRanks, table: evidence.table(candidates) };
  });
  return choices.map((kept) => {
    const table = keepOnly(examples.table, columns, kept);
    const trees = fitRanking({ ...examples, table }, progress);
    const ranked = asked.map(({ conjecture, candidates, blendRanks, table }) => {
      const scores = scoreTable(trees, keepOnly(table, columns, kept));
      const premises = gold[conjecture]!;
      const ranks = premises.map((premise, i) => {
        const row = candidates.indexOf(premise);
        return row < 0 ? blendRanks[i]! : ranksOf(scores, -1, [row])[0]!;
      });
      return { conjecture, premises, ranks };
    });
    return evaluateRanking(task, ranked);
  });
}
