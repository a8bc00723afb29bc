import { basename, join, resolve } from 'node:path';
import { removeLeftovers } from '@mathlens/core/files';
import { checkOverwrite } from '@mathlens/core/overwriting';
import type { Progress } from '@mathlens/core/progress';
import { checkApart } from '@mathlens/corpus/folders';
import { openActivations } from '@mathlens/encoder/activations';
import { openCheckpoint } from '@mathlens/encoder/model';
import { checkExperiment } from './schema/experiment.ts';
import { withInput } from './formula-input.ts';
import { namedModels } from './plan/models.ts';
import { planExperiment } from './plan/plan.ts';
import type { RunWatcher } from './progress/events.ts';
import { expectedTasks } from './progress/expected-tasks.ts';
import { runWork } from './run.ts';
import type { ExperimentInput } from './schema/schema.ts';
import { checkStudies } from './study-obstacles.ts';
import { locatedModel, type TaskContext } from './plan/task.ts';

interface RunOptions extends Omit<TaskContext, 'base' | 'engine'> {
  base?: string;
  /** Told of the tasks, and of each one's start, progress and end. */
  watcher?: RunWatcher;
}

/**
 * Runs an experiment's tasks one after another in this process, without Nx. Only the embeddings
 * and the trained probes are cached. Paths in the experiment are relative to `base`, by default the working directory.
 */
export async function runExperiment(
  input: ExperimentInput,
  { base = '.', watcher, ...options }: RunOptions,
): Promise<void> {
  const experiment = checkExperiment({ title: basename(resolve(options.out)), ...input });
  // A wrong model should not wait for its turn behind a large corpus.
  for (const model of namedModels(experiment, base)) {
    const source = locatedModel(model.source, base);
    if ('activations' in source) await openActivations(source.activations);
    else await openCheckpoint(withInput(source, experiment));
  }
  await checkStudies(experiment, base);
  const tasks = await planExperiment(experiment, base);
  const inputs = tasks.flatMap(({ external }) =>
    external && 'paths' in external ? external.paths : [],
  );
  await checkApart(
    inputs.map((path) => resolve(base, path)),
    options.out,
  );
  const written = tasks.flatMap(({ outputs }) => outputs.map((path) => join(options.out, path)));
  checkOverwrite(written, options);
  watcher?.onPlan(await expectedTasks(tasks, experiment, { base }));
  for (const task of tasks) {
    const progress: Progress = (label, done, total) => {
      options.progress?.(label, done, total);
      watcher?.onEvent({ task: task.name, kind: 'progress', label, done, total });
    };
    watcher?.onEvent({ task: task.name, kind: 'started' });
    for (const output of task.outputs) await removeLeftovers(join(options.out, output));
    await runWork(task, { base, ...options, progress });
    watcher?.onEvent({ task: task.name, kind: 'ended', outcome: 'ran' });
  }
}
