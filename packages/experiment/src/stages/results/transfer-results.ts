// Gathers what the tasks of the further test sets wrote.
import type { Tally } from '@mathlens/probe/scores';
import { transferScores, type TestSetResult } from '@mathlens/report/aggregation';
import { scoringName } from '../../plan/slugs.ts';
import type { NamedTestSet } from '../../plan/task.ts';
import type { StageFiles } from '../files.ts';

export async function transferResults(
  sets: readonly NamedTestSet[],
  models: readonly { name: string; slug: string; step?: number }[],
  files: StageFiles,
): Promise<TestSetResult[]> {
  const results: TestSetResult[] = [];
  for (const set of sets) {
    const { corpus, settings, counts, seen, trees } = await files.testSet(set.slug).read();
    const scored: TestSetResult['models'] = [];
    for (const { name, slug, step } of models.filter(({ slug }) => set.models.includes(slug))) {
      const { layer } = await files.best(slug).read();
      const { tally } = await files.finding<{ tally: Tally }>(slug, scoringName(set.slug)).read();
      scored.push({ name, step, layer, ...transferScores(tally, trees) });
    }
    const size = trees.length;
    results.push({ name: set.name, corpus, settings, counts, seen, size, models: scored });
  }
  return results;
}
