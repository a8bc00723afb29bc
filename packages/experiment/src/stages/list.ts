// Lists every formula of the corpus in order, as the rows of a file of activations follow them.
import { basename, resolve } from 'node:path';
import { streamOperatorTrees } from '@mathlens/corpus';
import { macrosFrom } from '@mathlens/corpus/formats';
import type { ListedFormula } from '@mathlens/encoder/activations';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function run(
  { paths, as, fields, macros }: StageSettings['list'],
  context: TaskContext,
): Promise<void> {
  const { base, out, progress } = context;
  const trees = streamOperatorTrees(
    paths.map((path) => resolve(base, path)),
    { as, fields, macros: macrosFrom(base, macros), except: [out], progress },
  );
  const formulas: ListedFormula[] = [];
  for await (const { latex, tokens } of trees)
    formulas.push({ latex, tokens: tokens.map(({ text }) => text) });
  const corpus = paths.map((path) => basename(resolve(base, path))).join(', ');
  await stageFiles(context).listing.write({ corpus, formulas });
}
