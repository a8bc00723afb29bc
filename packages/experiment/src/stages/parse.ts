import { renamedTestTrees, sampleTrees, type TokenTree } from '@mathlens/corpus';
import { formulaOf } from '../formula-input.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function run({ input }: StageSettings['parse'], context: TaskContext): Promise<void> {
  const files = stageFiles(context);
  const sample = await files.sample.read();
  const { train, dev, test } = sampleTrees(sample, { detailed: true });
  const bare = (trees: TokenTree[]): TokenTree[] =>
    trees.map((tree) => ({ ...tree, spans: undefined }));
  await files.trees.write({ train: bare(train), dev: bare(dev), test: bare(test) });
  await files.tokens.write({
    formulas: [...train, ...dev, ...test].map((tree) => formulaOf(tree, input)),
  });
  const renamed = renamedTestTrees(sample);
  await files.renamed.write({
    formulas: renamed.map((tree) => formulaOf(tree, input)),
    changed: renamed.filter(({ tokens }, at) => tokens.join(' ') !== test[at]!.tokens.join(' '))
      .length,
  });
}
