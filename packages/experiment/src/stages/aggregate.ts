import { join } from 'node:path';
import type { ModelInfo } from '@mathlens/encoder';
import {
  stepsOf,
  writeResults,
  type ModelResult,
  type PremiseResults,
  type ProbingResults,
  type Results,
} from '@mathlens/report/aggregation';
import type { PortableExperiment } from '../plan/portable.ts';
import { commitOf, pinnedBase } from '../plan/model-location.ts';
import { outputs } from '../plan/outputs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';
import { premiseFiles, type PremiseFiles } from './premises/premise-files.ts';
import { probingResults } from './results/probing-results.ts';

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
    const order = 'order' in entry ? entry.order : undefined;
    const evaluation = await files.evaluation(slug).read();
    results.models.push({ name, model, training, order, ...evaluation });
  }
  return results;
}

/** Gives each hub model the commit that the run used, since a branch may point elsewhere later. */
function pinned(
  experiment: PortableExperiment,
  { probing, premises }: Pick<Results, 'probing' | 'premises'>,
): PortableExperiment {
  const at = (entry: object, used: ModelInfo): object => ({
    ...entry,
    ...('id' in entry && { revision: commitOf(used) }),
    ...pinnedBase(used),
  });
  function probed(entry: object, result: ModelResult): object {
    if (!('revisions' in entry)) return at(entry, result.model);
    const commits = stepsOf(result).map(({ model }) => [model.step, commitOf(model)]);
    return { ...entry, revisions: Object.fromEntries(commits), ...pinnedBase(result.model) };
  }
  return {
    ...experiment,
    models: experiment.models?.map((entry, place) => probed(entry, probing!.models[place]!)),
    premises: experiment.premises && {
      ...experiment.premises,
      models: experiment.premises.models.map((entry, place) => {
        const used = premises?.models[place]?.encoder;
        if (used?.origin !== 'hub') return entry;
        const own = typeof entry === 'string' ? { model: entry } : entry;
        return { ...own, encoder: at(own.encoder ?? { id: used.id ?? used.name }, used) };
      }),
    },
  };
}

/** The experiment's own words for its corpus come in here, so that rewording them reruns no probe. */
function described(results: ProbingResults, data: PortableExperiment['data']): ProbingResults {
  const { corpus } = results;
  const { title = corpus.title, description = corpus.description } = data ?? {};
  return { ...results, corpus: { ...corpus, title, description } };
}

export async function run(
  { title, description, engine, versions, experiment, probing, premises }: AggregateSettings,
  context: TaskContext,
): Promise<void> {
  const found = {
    probing:
      probing && described(await probingResults(probing, stageFiles(context)), experiment?.data),
    premises: premises && (await premiseResults(premises, premiseFiles(context))),
  };
  await writeResults(join(context.out, outputs.results), {
    title,
    description,
    engine,
    versions,
    experiment: experiment && pinned(experiment, found),
    ...found,
  });
}
