import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@mathlens/compute/errors';
import { loadLayer, type EmbeddingManifest, type ModelSource } from '@mathlens/encoder';
import { chosenLayers } from '@mathlens/encoder/model';
import { trainProbes, writeProbe, type Example } from '@mathlens/probe';
import { outputs, type StageSettings, type TaskContext } from '../task.ts';
import { embedSample } from './embed.ts';
import { stageFiles } from './files.ts';

/** A manifest can come from Nx's cache while the store lacks its shards. They are then made again. */
async function vectorsOf(
  manifest: EmbeddingManifest,
  layer: number,
  source: ModelSource,
  context: TaskContext,
): Promise<Uint16Array[]> {
  const stored = await loadLayer(manifest, layer);
  if (stored) return stored;
  await embedSample(
    'id' in source ? { ...source, revision: manifest.model.revision } : source,
    context,
  );
  const remade = await loadLayer(manifest, layer);
  if (remade) return remade;
  throw new InputError(
    `${manifest.model.name} has changed since it was embedded. Run the experiment again.`,
  );
}

export async function run(
  { model, layers, seeds, probe }: StageSettings['probe'],
  context: TaskContext,
): Promise<void> {
  const files = stageFiles(context);
  const [trees, manifest] = [await files.trees.read(), await files.embeddings(model.slug).read()];
  for (const layer of chosenLayers(manifest.model, layers)) {
    const vectors = await vectorsOf(manifest, layer, model.source, context);
    let next = 0;
    const examples = (split: keyof typeof trees): Example[] =>
      trees[split].map(({ heads }) => ({ heads, vectors: vectors[next++]! }));
    const trained = await trainProbes(
      { train: examples('train'), dev: examples('dev'), test: examples('test') },
      {
        seeds,
        settings: probe,
        engine: context.engine,
        threads: context.threads,
        onProgress: (share) =>
          context.progress?.(`Probing layer ${layer} of ${manifest.model.name}`, share, 1),
      },
    );
    const folder = join(context.out, outputs.probes(model.slug, layer));
    const about = { model: JSON.stringify(manifest.model), layer: String(layer) };
    const fileOf = (seed: number): string => `seed-${seed}.safetensors`;
    for (const { probe, run } of trained)
      await writeProbe(join(folder, fileOf(run.seed)), probe, about);
    // Probes of other seeds are from an earlier run, and must not pass for this one's.
    for (const file of await readdir(folder)) {
      if (/^seed-\d+\.safetensors$/.test(file) && !seeds.map(fileOf).includes(file))
        await rm(join(folder, file));
    }
    await files.runs(model.slug, layer).write({ layer, runs: trained.map(({ run }) => run) });
  }
}
