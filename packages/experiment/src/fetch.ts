// Downloads ahead of a run, so that the run needs no network.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { datasetFile, datasetManifest, isDataset } from '@mathlens/corpus/datasets';
import { modelName, modelSource, openCheckpoint, type ModelSource } from '@mathlens/encoder/model';
import { commitOf, locatedModel } from './plan/model-location.ts';
import { planExperiment } from './plan/plan.ts';
import { readExperimentIn } from './schema/experiment.ts';

export interface FetchOptions {
  /** Takes the name for a data set, even if an experiment has it too. */
  dataset?: boolean;
  /** The branch, tag or commit of a hub id. */
  revision?: string;
  progress?: Progress;
  /** Told of each model and data set as soon as it is done. */
  onFetched?(outcome: FetchOutcome): void | Promise<void>;
}

export interface FetchOutcome {
  kind: 'model' | 'data set';
  name: string;
  /** The commit of a model from the hub. */
  commit?: string;
  /** Why it could not be fetched. */
  failure?: string;
}

type Download = { dataset: string } | { model: ModelSource };

/** The folder of the experiment that `name` stands for, under pipelines/ or as a path. */
export const experimentFolder = (name: string): string | undefined =>
  [join('pipelines', name), name].find((folder) =>
    ['yaml', 'yml'].some((extension) => existsSync(join(folder, `experiment.${extension}`))),
  );

async function downloadsOfExperiment(folder: string): Promise<Download[]> {
  const downloads = new Map<string, Download>();
  const add = (download: Download): unknown => downloads.set(JSON.stringify(download), download);
  for (const { dataset, external } of await planExperiment(
    await readExperimentIn(folder),
    folder,
  )) {
    if (dataset) add({ dataset });
    if (!external || !('model' in external)) continue;
    const { model } = external;
    // A twin reads a part of its model's files.
    const hasFiles =
      model.randomWeights === undefined && (!('untrained' in model) || model.tokenizer);
    if (hasFiles) add({ model: locatedModel(model, folder) });
  }
  return [...downloads.values()];
}

async function downloadsOf(name: string, { dataset, revision }: FetchOptions): Promise<Download[]> {
  const folder = dataset ? undefined : experimentFolder(name);
  const model = folder || dataset || isDataset(name) ? undefined : modelSource(name);
  if (revision !== undefined) {
    if (model && 'id' in model) return [{ model: { ...model, revision } }];
    throw new InputError(`${name} is not a hub id, so it has no revisions.`);
  }
  if (folder) return downloadsOfExperiment(folder);
  return [model ? { model } : { dataset: name }];
}

async function fetchDataset(name: string, progress?: Progress): Promise<undefined> {
  const { corpus, files } = await datasetManifest(name);
  for (const file of corpus ?? files.map(({ path }) => path))
    await datasetFile(name, file, progress);
}

async function fetchModel(source: ModelSource, progress?: Progress): Promise<string | undefined> {
  const checkpoint = await openCheckpoint(source, progress);
  await checkpoint.fetch();
  return 'id' in source ? commitOf(await checkpoint.info()) : undefined;
}

function labelOf(source: ModelSource): string {
  const revision = 'id' in source && source.revision ? `@${source.revision}` : '';
  const lender = source.tokenizer ? ` with the tokenizer of ${modelName(source.tokenizer)}` : '';
  return modelName(source) + revision + lender;
}

async function attempt(download: Download, progress?: Progress): Promise<FetchOutcome> {
  const about: FetchOutcome =
    'model' in download
      ? { kind: 'model', name: labelOf(download.model) }
      : { kind: 'data set', name: download.dataset };
  try {
    const commit = await ('model' in download
      ? fetchModel(download.model, progress)
      : fetchDataset(download.dataset, progress));
    return { ...about, commit };
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return { ...about, failure: errorMessage(error) };
  }
}

/**
 * Downloads all that an experiment needs, or one data set or model, and goes on past a failure.
 * `name` is an experiment's folder or its name under pipelines/, or else a data set or a hub id.
 */
export async function fetchInputs(
  name: string,
  options: FetchOptions = {},
): Promise<FetchOutcome[]> {
  const outcomes: FetchOutcome[] = [];
  for (const download of await downloadsOf(name, options)) {
    const outcome = await attempt(download, options.progress);
    outcomes.push(outcome);
    await options.onFetched?.(outcome);
  }
  return outcomes;
}
