import { openCheckpoint, storeEmbeddings, type EmbeddingManifest } from '@mathlens/encoder';
import { locatedModel, renamedSlug, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles, type StageFile } from './files.ts';

type Settings = StageSettings['embed'];

export function manifestFile(
  { model: { slug }, renamed }: Settings,
  context: TaskContext,
): StageFile<EmbeddingManifest> {
  return stageFiles(context).embeddings(renamed ? renamedSlug(slug) : slug);
}

export async function embedSample(
  { model: { source }, renamed }: Settings,
  context: TaskContext,
): Promise<EmbeddingManifest> {
  const checkpoint = await openCheckpoint(locatedModel(source, context.base), context.progress);
  const { formulas } = await stageFiles(context)[renamed ? 'renamed' : 'tokens'].read();
  // A warning is given once for a model, and not again for its controls.
  const onWarning = renamed || source.randomWeights !== undefined ? (): void => {} : undefined;
  return storeEmbeddings(checkpoint, formulas, { ...context, unreadable: 'skip', onWarning });
}

export async function run(settings: Settings, context: TaskContext): Promise<void> {
  await manifestFile(settings, context).write(await embedSample(settings, context));
}
