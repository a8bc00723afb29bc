import { availableParallelism, totalmem } from 'node:os';

export interface Machine {
  cores: number;
  bytes: number;
}

export const thisMachine = (): Machine => ({
  cores: availableParallelism(),
  bytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
});

const bytesPerTask = 4 * 2 ** 30;
/** A base model's 13 layers are then probed at once, and further cores become threads. */
const mostTasks = 16;

/** Tasks scale better than threads, so cores go to tasks as far as the memory allows. */
export function tasksAtOnce({ cores, bytes }: Machine): number {
  return Math.max(1, Math.min(cores, mostTasks, Math.round(bytes / bytesPerTask)));
}

/**
 * A task's equal share of the cores. `parallel` is a count or a percentage of the cores, and
 * `targets` are all those of the run, of which only the training ones take long. An encoder that
 * does not run alone shares with the other encoders, which all come before their probes.
 */
export function threadsFor(
  parallel: string,
  targets: readonly string[],
  cores: number,
  stage?: string,
): number {
  const slots = (parseInt(parallel) || 1) * (parallel.endsWith('%') ? cores / 100 : 1);
  const rivals = stage === 'embed' ? /^embed-(?!.*_renamed$)/ : /^(probe|examine|train)-/;
  const long = targets.filter((target) => rivals.test(target)).length;
  return Math.max(1, Math.floor(cores / Math.max(1, Math.min(Math.floor(slots), long))));
}
