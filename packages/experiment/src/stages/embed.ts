import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openCheckpoint, storeEmbeddings, type EmbeddingManifest } from '@mathlens/encoder';
import { locatedModel } from '../plan/model-location.ts';
import { outputs } from '../plan/outputs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { lookUpSample } from './embed-activations.ts';
import { embeddedSlug, manifestFile, stageFiles } from './files.ts';

type Settings = StageSettings['embed'];

async function embedSample(
  { model: { source }, renamed, layers }: Settings,
  context: TaskContext,
): Promise<EmbeddingManifest> {
  if ('activations' in source) return lookUpSample(source, layers, context);
  const checkpoint = await openCheckpoint(locatedModel(source, context.base), context.progress);
  const { formulas } = await stageFiles(context)[renamed ? 'renamed' : 'tokens'].read();
  // A warning is given once for a model, and not again for its controls.
  const onWarning = renamed || source.randomWeights !== undefined ? (): void => {} : undefined;
  return storeEmbeddings(checkpoint, formulas, {
    ...context,
    layers,
    unreadable: 'skip',
    onWarning,
  });
}

/** Makes a lost layer again, and in the same pass the others that the embedding task stored. */
export async function restore(
  settings: Settings,
  lost: number,
  context: TaskContext,
): Promise<void> {
  const slug = embeddedSlug(settings);
  // An earlier release stored every layer, and kept no list.
  const { layers } = existsSync(join(context.out, outputs.storedLayers(slug)))
    ? await stageFiles(context).storedLayers(slug).read()
    : { layers: 'all' as const };
  await embedSample(
    { ...settings, layers: layers === 'all' ? layers : [...layers, lost] },
    context,
  );
}

export async function run(settings: Settings, context: TaskContext): Promise<void> {
  await manifestFile(settings, context).write(await embedSample(settings, context));
  const { layers = 'all' } = settings;
  await stageFiles(context).storedLayers(embeddedSlug(settings)).write({ layers });
}
