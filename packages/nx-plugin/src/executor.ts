import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import { stderrProgress } from '@mathlens/core/progress';
import type { ExecutorContext } from '@nx/devkit';
import { validReceipt } from '@mathlens/slurm/receipts';
import { threadsFor } from '@mathlens/experiment/cores';
import { runWork } from '@mathlens/experiment/run';
import type { Work } from '@mathlens/experiment/task';

export interface ExecutorOptions {
  /** A stage and its settings, as JSON. */
  work?: string;
  /** Why the experiment cannot run. */
  fault?: string;
}

function refuse(message: string): { success: false } {
  console.error(`mathlens: ${message}`);
  return { success: false };
}

/** Whether a Slurm job has left this very task's outputs, so that Nx need only cache them. */
async function doneOnCluster(base: string, context: ExecutorContext): Promise<boolean> {
  const { NX_TASK_HASH: hash, NX_SKIP_NX_CACHE: afresh } = process.env;
  const { root, projectName, targetName: name, taskGraph } = context;
  const task = taskGraph?.tasks[`${projectName}:${name}`];
  if (!hash || !name || !task?.cache || afresh === 'true') return false;
  return (await validReceipt({ root, base }, { name, hash, outputs: task.outputs })) !== undefined;
}

export async function execute(
  { work, fault }: ExecutorOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  if (fault) return refuse(fault);
  const base = join(
    context.root,
    context.projectsConfigurations.projects[context.projectName!]!.root,
  );
  if (await doneOnCluster(base, context)) {
    console.error(`${context.targetName} was computed on the cluster.`);
    return { success: true };
  }
  const parallel = process.env.NX_PARALLEL || String(context.nxJsonConfiguration.parallel ?? 3);
  const targets = Object.values(context.taskGraph?.tasks ?? {}).map(({ target }) => target.target);
  const alone = context.target?.parallelism === false;
  const threads = threadsFor(alone ? '1' : parallel, targets, availableParallelism());
  try {
    await runWork(JSON.parse(work!) as Work, {
      base,
      out: join(base, 'out'),
      threads,
      progress: stderrProgress(),
    });
    return { success: true };
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return refuse(errorMessage(error));
  }
}
