import { join } from 'node:path';
import { chosenLayers } from '@mathlens/encoder/model';
import { chainBaseline } from '@mathlens/probe';
import {
  aggregateModel,
  writeResults,
  type ModelResult,
  type PremiseResults,
  type ProbingResults,
} from '@mathlens/report';
import { outputs, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles, type StageFiles } from './files.ts';
import { premiseFiles, type PremiseFiles } from './premise-files.ts';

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

async function premiseResults(
  { seed, settings, models }: NonNullable<Settings['premises']>,
  files: PremiseFiles,
): Promise<PremiseResults> {
  const { about, statements } = await files.library.read();
  const results: PremiseResults = {
    library: { ...about, statements: statements.length },
    seed,
    settings: [],
    models: [],
  };
  for (const name of settings) {
    const { trainNegatives, train, dev, test } = await files.pairs(name).read();
    results.settings.push({
      name,
      trainNegatives,
      rows: { train: train.length, dev: dev.length, test: test.length },
    });
  }
  for (const entry of models) {
    const { name, slug, model } = entry;
    const training = 'training' in entry ? entry.training : undefined;
    results.models.push({ name, model, training, ...(await files.evaluation(slug).read()) });
  }
  return results;
}

export async function run(
  { title, description, engine, probing, premises }: Settings,
  context: TaskContext,
): Promise<void> {
  await writeResults(join(context.out, outputs.results), {
    title,
    description,
    engine,
    probing: probing && (await probingResults(probing, stageFiles(context))),
    premises: premises && (await premiseResults(premises, premiseFiles(context))),
  });
}
