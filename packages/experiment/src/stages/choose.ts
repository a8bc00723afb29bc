import { join } from 'node:path';
import { sha256, sha256OfFile } from '@mathlens/core/files';
import { chosenLayers } from '@mathlens/encoder/model';
import { bestLayer } from '@mathlens/probe/scores';
import { outputs } from '../plan/outputs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function run(
  { slug, layers, embeddingLayer }: StageSettings['choose'],
  context: TaskContext,
): Promise<void> {
  const files = stageFiles(context);
  const { model } = await files.embeddings(slug).read();
  const probed = await Promise.all(
    chosenLayers(model, layers).map((layer) => files.runs(slug, layer).read()),
  );
  const layer = bestLayer(probed, 'uuas') ?? probed[0]!.layer;
  const seeds = probed[0]!.runs.map(({ seed }) => seed);
  const used = (embeddingLayer ? [0, layer] : [layer]).flatMap((at) =>
    seeds.map((seed) => join(context.out, outputs.probe(slug, at, seed))),
  );
  const digest = sha256((await Promise.all(used.map(sha256OfFile))).join());
  await files.best(slug).write({ layer, seeds, digest });
}
