// Runs one task for Nx.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import { removeLeftovers } from '@mathlens/core/files';
import { checkOverwrite } from '@mathlens/core/overwriting';
import { stderrProgress } from '@mathlens/core/progress';
import { threadsFor } from '@mathlens/experiment/cores';
import { runWork } from '@mathlens/experiment/run';
import type { Work } from '@mathlens/experiment/task';
import { hasReceipt, validReceipt } from '@mathlens/slurm/receipts';
import type { ExecutorContext, Task } from '@nx/devkit';
import { splitProject, taskTarget } from './names.ts';

export interface TaskOptions {
  /** The experiment's folder, as a path from the workspace's root. */
  experiment: string;
  /** A stage and its settings, as JSON. */
  work: string;
  /** A digest of the code that the task runs. It is here only to enter the task's hash. */
  source: string;
  /** The task's `fingerprintArguments`, with commas between. */
  external: string;
}

/** A `fault` says, as JSON, why the experiment cannot run. */
export type ExecutorOptions = TaskOptions | { fault: string };

function refuse(message: string): { success: false } {
  console.error(`mathlens: ${message}`);
  return { success: false };
}

/** Whether a Slurm job has left this very task's outputs, so that Nx need only cache them. */
async function doneOnCluster(task: Task, place: { root: string; base: string }): Promise<boolean> {
  const { NX_TASK_HASH: hash, NX_SKIP_NX_CACHE: afresh } = process.env;
  const name = splitProject(task.target.project).task!;
  if (!hash || !task.cache || afresh === 'true' || !hasReceipt(place.base, name)) return false;
  const files = (await import('./nx-internals.ts')).filesOfOutputs(place.root, task.outputs);
  if (!(await validReceipt(place, { name, hash, files }))) return false;
  console.error(`${name} was computed on the cluster.`);
  return true;
}

function threadsOf({ nxJsonConfiguration, taskGraph, target }: ExecutorContext): number {
  const parallel = process.env.NX_PARALLEL || String(nxJsonConfiguration.parallel ?? 3);
  const names = Object.values(taskGraph?.tasks ?? {}).flatMap(
    (task) => splitProject(task.target.project).task ?? [],
  );
  const alone = target?.parallelism === false;
  return threadsFor(alone ? '1' : parallel, names, availableParallelism());
}

/**
 * Nx takes a fingerprint that fails for a miss, and says nothing. So each is taken again here,
 * where a programming error is thrown. Returns the faults that are the user's.
 */
async function fingerprintFaults(external: string, root: string): Promise<string[]> {
  const faults: string[] = [];
  for (const argument of external.split(',').filter(Boolean)) {
    const { fingerprint } = await import('./fingerprint.ts');
    await fingerprint(argument, root).catch((error: unknown) => {
      if (!isUsersFault(error)) throw error;
      faults.push(errorMessage(error));
    });
  }
  return faults;
}

export async function execute(
  options: ExecutorOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  if ('fault' in options) return refuse(JSON.parse(options.fault));
  const { root, projectName, taskGraph } = context;
  const base = join(root, options.experiment);
  const task = taskGraph!.tasks[`${projectName}:${taskTarget}`]!;
  try {
    const faults = await fingerprintFaults(options.external, root);
    checkOverwrite(task.outputs.map((output) => join(root, output)));
    // Nx caches a folder of outputs with all that lies in it.
    for (const output of task.outputs) await removeLeftovers(join(root, output));
    if (!(await doneOnCluster(task, { root, base }))) {
      await runWork(JSON.parse(options.work) as Work, {
        base,
        out: join(base, 'out'),
        threads: threadsOf(context),
        progress: stderrProgress(),
      });
    }
    // A task mostly meets such a fault too, and has then said it in its own words.
    for (const fault of faults)
      console.error(`Warning: this task will not be a cache hit. ${fault}`);
    return { success: true };
  } catch (error) {
    if (isUsersFault(error)) return refuse(errorMessage(error));
    // Nx would print the message without its stack.
    console.error(error);
    return { success: false };
  }
}
