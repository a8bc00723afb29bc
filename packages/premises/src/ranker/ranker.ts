// The ranker: a fixed blend of the signals picks a shortlist, and boosted trees reorder it.
import type { Progress } from '@mathlens/core/progress';
import { recycling } from './arrays.ts';
import type { Tree } from './trees/tree.ts';
import { columnsFor, type Column } from './columns.ts';
import type { Asked } from './conjecture.ts';
import { evidenceFor } from './evidence.ts';
import { rankingExamples } from './trees/examples.ts';
import { fitRanking } from './trees/fitting.ts';
import { scoreAll } from './scoring.ts';
import type { Space } from './space.ts';
import type { ThreadOptions } from './threads/threads.ts';

export interface Ranker {
  /** What the blend sums, and what the trees number. They are those that it was trained with. */
  columns: readonly Column[];
  trees: Tree[];
}

export function trainRanker(space: Space, progress?: Progress, options?: ThreadOptions): Ranker {
  const columns = columnsFor(space);
  const examples = rankingExamples(space, columns, progress, options);
  return { columns, trees: fitRanking(examples, progress, options) };
}

/** A logit for every statement, and −∞ for one that cannot be a premise. */
export function rankerScores(
  { columns, trees }: Ranker,
  { space, conjecture }: Asked,
): Float64Array {
  return recycling(() => scoreAll(trees, evidenceFor(space, conjecture, columns)));
}
