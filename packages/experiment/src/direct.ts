import { basename, resolve } from 'node:path';
import { openCheckpoint } from '@mathlens/encoder/model';
import { checkExperiment } from './schema/experiment.ts';
import { namedModels } from './plan/models.ts';
import { planExperiment } from './plan/plan.ts';
import { runWork } from './run.ts';
import type { ExperimentInput } from './schema/schema.ts';
import { locatedModel, type TaskContext } from './plan/task.ts';

/**
 * Runs an experiment's tasks one after another in this process, without Nx. Only the embeddings
 * are cached. Paths in the experiment are relative to `base`, by default the working directory.
 */
export async function runExperiment(
  input: ExperimentInput,
  { base = '.', ...options }: Omit<TaskContext, 'base' | 'engine'> & { base?: string },
): Promise<void> {
  const experiment = checkExperiment({ title: basename(resolve(options.out)), ...input });
  // A wrong model should not wait for its turn behind a large corpus.
  for (const { source } of namedModels(experiment, base))
    await openCheckpoint(locatedModel(source, base));
  for (const task of await planExperiment(experiment, base))
    await runWork(task, { base, ...options });
}
