// Scores the probes of a model's best layer on a further test set.
import { join, resolve } from 'node:path';
import { openCheckpoint } from '@mathlens/encoder';
import { locateFormulas, openActivations, readActivations } from '@mathlens/encoder/activations';
import { readProbe } from '@mathlens/probe';
import { locatedModel, pinnedSource } from '../plan/model-location.ts';
import { outputs } from '../plan/outputs.ts';
import { scoringName } from '../plan/slugs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { embedderOf, tallyOn, type Embedder } from '../transfer/tally.ts';
import { stageFiles } from './files.ts';

type Settings = StageSettings['score'];

async function embedderFor(
  { model: { slug, source }, input, keep }: Settings,
  layer: number,
  { base, out, engine, threads, progress }: TaskContext,
): Promise<Embedder> {
  const files = stageFiles({ out });
  if ('activations' in source) {
    const file = await openActivations(resolve(base, source.activations));
    const { corpus, formulas } = await files.listing.read();
    return (trees) => readActivations(file, layer, locateFormulas(file, formulas, trees, corpus));
  }
  const { model } = await files.embeddings(slug).read();
  const checkpoint = await openCheckpoint(
    locatedModel(pinnedSource(source, model), base),
    progress,
  );
  return embedderOf({ checkpoint, layer, input }, { engine, threads, progress, keep });
}

export async function run(settings: Settings, context: TaskContext): Promise<void> {
  const { out, engine, threads } = context;
  const { slug } = settings.model;
  const files = stageFiles(context);
  const { layer, seeds } = await files.best(slug).read();
  const { trees } = await files.testSet(settings.testSet).read();
  const probes = await Promise.all(
    seeds.map((seed) => readProbe(join(out, outputs.probe(slug, layer, seed)))),
  );
  const embedder = await embedderFor(settings, layer, context);
  const tally = await tallyOn(probes, trees, embedder, { engine, threads });
  await files.finding(slug, scoringName(settings.testSet)).write({ tally });
}
