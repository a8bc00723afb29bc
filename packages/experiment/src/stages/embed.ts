import { openCheckpoint, storeEmbeddings, type EmbeddingManifest } from '@mathlens/encoder';
import { locatedModel } from '../plan/model-location.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { lookUpSample } from './embed-activations.ts';
import { manifestFile, stageFiles } from './files.ts';

type Settings = StageSettings['embed'];

export async function embedSample(
  { model: { source }, renamed }: Settings,
  context: TaskContext,
): Promise<EmbeddingManifest> {
  if ('activations' in source) return lookUpSample(source, undefined, context);
  const checkpoint = await openCheckpoint(locatedModel(source, context.base), context.progress);
  const { formulas } = await stageFiles(context)[renamed ? 'renamed' : 'tokens'].read();
  // A warning is given once for a model, and not again for its controls.
  const onWarning = renamed || source.randomWeights !== undefined ? (): void => {} : undefined;
  return storeEmbeddings(checkpoint, formulas, { ...context, unreadable: 'skip', onWarning });
}

export async function run(settings: Settings, context: TaskContext): Promise<void> {
  await manifestFile(settings, context).write(await embedSample(settings, context));
}
