import {
  openCheckpoint,
  storeEmbeddings,
  type EmbeddingManifest,
  type ModelSource,
} from '@mathlens/encoder';
import { locatedModel, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles } from './files.ts';

export async function embedSample(
  source: ModelSource,
  context: TaskContext,
): Promise<EmbeddingManifest> {
  const checkpoint = await openCheckpoint(locatedModel(source, context.base), context.progress);
  const { formulas } = await stageFiles(context).tokens.read();
  return storeEmbeddings(checkpoint, formulas, context);
}

export async function run({ model }: StageSettings['embed'], context: TaskContext): Promise<void> {
  await stageFiles(context)
    .embeddings(model.slug)
    .write(await embedSample(model.source, context));
}
