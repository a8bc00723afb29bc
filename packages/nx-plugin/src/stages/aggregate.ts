import { join } from 'node:path';
import { writeResults, type PremiseResults } from '@mathlens/report';
import { outputs, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles } from './files.ts';
import { premiseFiles, type PremiseFiles } from './premise-files.ts';
import { probingResults } from './probing-results.ts';

type Settings = StageSettings['aggregate'];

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
