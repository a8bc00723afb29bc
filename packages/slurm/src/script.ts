import { join } from 'node:path';
import { shellWord } from '@mathlens/core/shell';
import type { Batch } from './batches.ts';
import type { Resources } from './resources.ts';

export interface JobCommand {
  /** The folder to start in. */
  root: string;
  /** The task's name is added as the last argument. */
  command: string[];
  env: Record<string, string>;
}

/** A script that runs the task at the array's index. */
export function jobScript(tasks: readonly string[], { root, command, env }: JobCommand): string {
  return [
    '#!/bin/sh',
    'set -eu',
    `cd ${shellWord(root)}`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `set -- ${tasks.map(shellWord).join(' ')}`,
    // A job that is no array may have inherited an index from the job that submitted it.
    ...(tasks.length > 1 ? ['shift "$SLURM_ARRAY_TASK_ID"'] : []),
    `exec ${command.map(shellWord).join(' ')} "$1"`,
    '',
  ].join('\n');
}

/** `ids` holds the job of each task in `batch.after`. */
export function sbatchOptions(
  { tasks, after, replaces }: Batch,
  { partition, account, cpus, memory, time, gpus, sbatch }: Resources,
  { jobName, logs, ids }: { jobName: string; logs: string; ids: ReadonlyMap<string, string> },
): string[] {
  const array = tasks.length > 1;
  const waits = [
    after.length > 0 && `afterok:${after.map((task) => ids.get(task)).join(':')}`,
    replaces.length > 0 && `afterany:${replaces.join(':')}`,
  ].filter(Boolean);
  // Slurm refuses two ways of asking for memory at once.
  const asksForMemory = sbatch.some((option) => option.startsWith('--mem-per-'));
  const options = [
    `--job-name=${jobName}`,
    array && `--array=0-${tasks.length - 1}`,
    waits.length > 0 && `--dependency=${waits.join(',')}`,
    // Otherwise what follows a failure would stay in the queue for ever.
    '--kill-on-invalid-dep=yes',
    `--output=${join(logs.replaceAll('%', '%%'), array ? '%A_%a.log' : '%j.log')}`,
    '--export=ALL',
    '--nodes=1',
    '--ntasks=1',
    `--cpus-per-task=${cpus}`,
    memory !== 'none' && !asksForMemory && `--mem=${memory}`,
    `--time=${time}`,
    gpus > 0 && `--gres=gpu:${gpus}`,
    partition && `--partition=${partition}`,
    account && `--account=${account}`,
    ...sbatch,
  ];
  return options.filter((option) => typeof option === 'string');
}
