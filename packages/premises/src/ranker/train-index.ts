import type { Progress } from '@mathlens/core/progress';
import type { Library } from '../library/task.ts';
import { allColumns } from './columns.ts';
import type { PremiseIndex } from './index-file.ts';
import { fitRanking, rankingExamples } from './ranker.ts';
import { librarySpace } from './space.ts';

export function trainIndex(library: Library, progress?: Progress): PremiseIndex {
  const space = librarySpace(library);
  const trees = fitRanking(rankingExamples(space, progress), progress);
  return { statements: library.statements, space, columns: allColumns, trees };
}
