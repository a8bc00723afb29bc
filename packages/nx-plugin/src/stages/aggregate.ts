import { join } from 'node:path';
import { chosenLayers } from '@mathlens/encoder/model';
import { chainBaseline } from '@mathlens/probe';
import {
  aggregateModel,
  writeResults,
  type ModelResult,
  type ProbingResults,
} from '@mathlens/report';
import { outputs, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles, type StageFiles } from './files.ts';

type Settings = StageSettings['aggregate'];

async function probingResults(
  { models, layers, seeds, probe }: NonNullable<Settings['probing']>,
  files: StageFiles,
): Promise<ProbingResults> {
  const { corpus, settings, counts } = await files.sample.read();
  const { train, dev, test } = await files.trees.read();
  async function resultOf({ name, slug }: (typeof models)[number]): Promise<ModelResult> {
    const { model } = await files.embeddings(slug).read();
    const probed = await Promise.all(
      chosenLayers(model, layers).map((layer) => files.runs(slug, layer).read()),
    );
    return aggregateModel({ ...model, name }, probed);
  }
  return {
    corpus,
    sample: {
      settings,
      counts,
      sizes: { train: train.length, dev: dev.length, test: test.length },
    },
    probe,
    seeds,
    chain: { dev: chainBaseline(dev), test: chainBaseline(test) },
    models: await Promise.all(models.map(resultOf)),
  };
}

export async function run(
  { title, description, probing }: Settings,
  context: TaskContext,
): Promise<void> {
  await writeResults(join(context.out, outputs.results), {
    title,
    description,
    probing: probing && (await probingResults(probing, stageFiles(context))),
  });
}
