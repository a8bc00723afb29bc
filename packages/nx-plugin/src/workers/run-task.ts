// Runs one of Nx's tasks in this process.
import { join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import { removeLeftovers } from '@mathlens/core/files';
import { checkOverwrite } from '@mathlens/core/overwriting';
import type { Progress } from '@mathlens/core/progress';
import { runWork } from '@mathlens/experiment/run';
import { hasReceipt, validReceipt } from '@mathlens/slurm/receipts';
import type { Assignment } from './messages.ts';

/** Whether a Slurm job has left this very task's outputs, so that Nx need only cache them. */
async function doneOnCluster(
  { root, name, hash, outputs, work }: Assignment,
  base: string,
): Promise<boolean> {
  if (!hash || work.stage === 'drop' || !hasReceipt(base, name)) return false;
  const files = (await import('../nx-internals.ts')).filesOfOutputs(root, outputs);
  if (!(await validReceipt({ root, base }, { name, hash, files }))) return false;
  console.error(`${name} was computed on the cluster.`);
  return true;
}

/**
 * Nx takes a fingerprint that fails for a miss, and says nothing. So each is taken again here,
 * where a programming error is thrown. Returns the faults that are the user's.
 */
async function fingerprintFaults({ external, root }: Assignment): Promise<string[]> {
  const faults: string[] = [];
  for (const argument of external) {
    const { fingerprint } = await import('../fingerprint.ts');
    await fingerprint(argument, root).catch((error: unknown) => {
      if (!isUsersFault(error)) throw error;
      faults.push(errorMessage(error));
    });
  }
  return faults;
}

/** Returns whether the task succeeded. If not, it has printed why. */
export async function runTask(task: Assignment, progress: Progress): Promise<boolean> {
  const { root, threads } = task;
  const base = join(root, task.experiment);
  const outputs = task.outputs.map((output) => join(root, output));
  try {
    const faults = await fingerprintFaults(task);
    checkOverwrite(outputs);
    // Nx caches a folder of outputs with all that lies in it.
    for (const output of outputs) await removeLeftovers(output);
    if (!(await doneOnCluster(task, base)))
      await runWork(task.work, { base, out: join(base, 'out'), threads, progress });
    // A task mostly meets such a fault too, and has then said it in its own words.
    for (const fault of faults)
      console.error(`Warning: this task will not be a cache hit. ${fault}`);
    return true;
  } catch (error) {
    console.error(isUsersFault(error) ? `mathlens: ${errorMessage(error)}` : error);
    return false;
  }
}
