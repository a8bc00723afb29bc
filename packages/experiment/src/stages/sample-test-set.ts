// Draws a further test set, without the formulas of train and dev.
import { sampleTestSet } from '@mathlens/corpus';
import type { TaskContext, TestSetSample } from '../plan/task.ts';
import { stageFiles } from './files.ts';
import { located, noticesOf } from './sample.ts';

export async function run(
  { testSet, source, sampling }: TestSetSample,
  context: TaskContext,
): Promise<void> {
  const files = stageFiles(context);
  const [corpus, seen] = [await located(source, context), await files.trees.read()];
  const options = { progress: context.progress, ...noticesOf(source) };
  const drawn = await sampleTestSet(corpus, sampling, seen, options);
  await files.testSet(testSet).write(drawn);
}
