import { join } from 'node:path';
import {
  writeResults,
  type PremiseResults,
  type ProbingResults,
} from '@mathlens/report/aggregation';
import type { PortableExperiment } from '../portable.ts';
import { outputs, type StageSettings, type TaskContext } from '../task.ts';
import { stageFiles } from './files.ts';
import { premiseFiles, type PremiseFiles } from './premise-files.ts';
import { probingResults } from './probing-results.ts';
import { versionsOf } from './versions.ts';

export type AggregateSettings = StageSettings['aggregate'] & { experiment?: PortableExperiment };

async function premiseResults(
  { seed, settings, models }: NonNullable<AggregateSettings['premises']>,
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

/** A hub's branch moves, so the run is repeated at the commits that it used. */
function pinned(experiment: PortableExperiment, probing?: ProbingResults): PortableExperiment {
  const models = experiment.models?.map((entry, at) =>
    'id' in entry ? { ...entry, revision: probing?.models[at]?.model.revision } : entry,
  );
  return { ...experiment, models };
}

export async function run(
  { title, description, engine, experiment, probing, premises }: AggregateSettings,
  context: TaskContext,
): Promise<void> {
  const probed = probing && (await probingResults(probing, stageFiles(context)));
  await writeResults(join(context.out, outputs.results), {
    title,
    description,
    engine,
    versions: versionsOf(engine),
    experiment: experiment && pinned(experiment, probed),
    probing: probed,
    premises: premises && (await premiseResults(premises, premiseFiles(context))),
  });
}
