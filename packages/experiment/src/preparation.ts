// What comes before a run: downloads, the choice of models and the estimate.
import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { loadRuntime } from '@mathlens/compute/onnx-runtime';
import { errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { openCheckpoint } from '@mathlens/encoder/model';
import { estimateProbing, estimateText } from './plan/estimate.ts';
import { isCalled, namedModels } from './plan/models.ts';
import { slugOf } from './plan/task.ts';
import { readExperimentIn } from './schema/experiment.ts';
import { checkStudies } from './study-obstacles.ts';

export { experimentFolder, fetchInputs } from './fetch.ts';

/** Downloads an experiment's hub models. Returns why that failed, if it did. */
export async function fetchModels(
  folder: string,
  progress?: Progress,
): Promise<string | undefined> {
  const models = namedModels(await readExperimentIn(folder), folder);
  try {
    for (const { source } of models) {
      if ('id' in source) await (await openCheckpoint(source, progress)).fetch();
    }
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return errorMessage(error);
  }
}

/** Checks an experiment, and has this process and those that it starts leave some of its models out. */
export async function leaveOut(folder: string, names: readonly string[]): Promise<void> {
  const models = namedModels(await readExperimentIn(folder), folder);
  const unknown = names.find((name) => !models.some((model) => isCalled(model, name)));
  if (unknown !== undefined) {
    const known =
      models.map(({ name, slug, run }) => (run ? slugOf(slug) : name)).join(', ') || 'none';
    throw new InputError(`${basename(folder)} probes no model ${unknown}. Its models: ${known}.`);
  }
  if (names.length > 0) process.env.MATHLENS_WITHOUT = names.map(slugOf).join(',');
}

/** Fails before any download if an experiment probes with ONNX Runtime, and that does not load here. */
export async function checkRuntimeFor(folder: string): Promise<void> {
  const { data, engine } = await readExperimentIn(folder);
  if (data && engine !== 'tfjs-gpu') await loadRuntime();
}

/** Fails before any download if an experiment's formulas are missing, and says where they come from. */
export async function checkFormulasIn(folder: string): Promise<void> {
  const { formulas = [], description } = (await readExperimentIn(folder)).data ?? {};
  const paths = [formulas].flat().map((path) => resolve(folder, path));
  const missing = paths.find((path) => !existsSync(path));
  if (missing === undefined) return;
  const mend = `${relative('.', missing)} does not exist. Put the formulas there, or change data.formulas in the experiment file of ${folder}.`;
  throw new InputError(description ? `${mend}\n${description}` : mend);
}

/** Warns of the models on which a study cannot run, and fails if it can run on none. */
export async function checkStudiesIn(folder: string): Promise<void> {
  await checkStudies(await readExperimentIn(folder), folder);
}

/** The disk and the work that an experiment's probing needs. */
export async function describeCost(folder: string): Promise<string> {
  const experiment = await readExperimentIn(folder);
  if (!experiment.data) return `${basename(folder)} probes no model, and needs little disk.`;
  return estimateText(basename(folder), await estimateProbing(experiment, folder));
}
