// What the stage `embed` does for a file of activations: it looks the sample's rows up.
import { resolve } from 'node:path';
import { storeActivations, type EmbeddingManifest } from '@mathlens/encoder';
import { locateFormulas, openActivations } from '@mathlens/encoder/activations';
import type { ActivationSource, Layers, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function lookUpSample(
  { activations }: ActivationSource,
  layers: Layers | undefined,
  context: TaskContext,
): Promise<EmbeddingManifest> {
  const file = await openActivations(resolve(context.base, activations));
  if (file.others.length > 0)
    console.error(`Skipped: ${file.others.join(', ')} in ${file.path}. Only layer.K is read.`);
  const files = stageFiles(context);
  const { corpus, formulas } = await files.listing.read();
  const { train, dev, test } = await files.trees.read();
  const located = locateFormulas(file, formulas, [...train, ...dev, ...test], corpus);
  const misfits = located.filter(({ hasOtherTokens }) => hasOtherTokens);
  if (misfits.length > 0) {
    console.error(
      `Warning: ${misfits.length} of the sample's formulas, such as ${misfits[0]!.latex}, are left out. ${file.path} cuts their words into other tokens, as earlier versions of mathlens did. Make it again to include them.`,
    );
  }
  return storeActivations(file, located, { layers, progress: context.progress });
}
