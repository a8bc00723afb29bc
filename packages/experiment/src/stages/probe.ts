import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { chosenLayers } from '@mathlens/encoder/model';
import { trainProbes } from '@mathlens/probe';
import { outputs } from '../plan/outputs.ts';
import { twinSlug } from '../plan/slugs.ts';
import type { StageSettings, StageContext } from '../plan/task.ts';
import { examplesOf, readable, saveProbe } from './examples.ts';
import { stageFiles } from './files.ts';
import { layerFormulas } from './results/layer-formulas.ts';
import { predictedTreesOf } from './results/predicted-trees.ts';

export async function run(
  { model, layers, seeds, probe, input }: StageSettings['probe'],
  context: StageContext,
): Promise<void> {
  const files = stageFiles(context);
  const trees = await files.trees.read();
  const { model: info } = await files.embeddings(model.slug).read();
  for (const layer of chosenLayers(info, layers)) {
    const examples = await examplesOf(model, layer, trees, context);
    const trained = await trainProbes(readable(examples, info.name), {
      seeds,
      settings: probe,
      keep: true,
      engine: context.engine,
      threads: context.threads,
      onProgress: (share) =>
        context.progress?.(`Probing layer ${layer} of ${model.slug}`, share, 1),
    });
    for (const { probe, run } of trained)
      await saveProbe(
        outputs.probe(model.slug, layer, run.seed),
        probe,
        { model, info, layer, input, trees },
        context,
      );
    // Probes of other seeds are from an earlier run, and must not pass for this one's.
    const folder = join(context.out, outputs.probes(model.slug, layer));
    for (const file of await readdir(folder)) {
      const seed = /^seed-(\d+)\.safetensors$/.exec(file)?.[1];
      if (seed && !seeds.includes(Number(seed))) await rm(join(folder, file));
    }
    const isTwin = model.slug.endsWith(twinSlug(''));
    await files.runs(model.slug, layer).write({
      layer,
      runs: trained.map(({ run }) => run),
      formulas: layerFormulas(
        examples.test,
        trained.map(({ outcomes }) => outcomes),
      ),
      explored: isTwin
        ? undefined
        : await predictedTreesOf(trained[0]!.probe, examples.test, context),
    });
  }
}
