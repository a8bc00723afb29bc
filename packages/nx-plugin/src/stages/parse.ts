import { sampleTrees } from '@mathlens/corpus';
import type { StageSettings, TaskContext } from '../task.ts';
import { stageFiles } from './files.ts';

export async function run(_: StageSettings['parse'], context: TaskContext): Promise<void> {
  const files = stageFiles(context);
  const { train, dev, test } = sampleTrees(await files.sample.read());
  await files.trees.write({ train, dev, test });
  await files.tokens.write({ formulas: [...train, ...dev, ...test].map(({ tokens }) => tokens) });
}
