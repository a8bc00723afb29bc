import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '@mathlens/core/files';
import { readStored, writeStored } from '@mathlens/core/stored';
import { definitionOf, type Batch, type LiveJob } from './batches.ts';
import { slurmFolder } from './receipts.ts';
import type { QueueEntry } from './commands.ts';

const batchFormat = { format: 'mathlens-slurm-batch', version: 1 };
const startFormat = { format: 'mathlens-slurm-start', version: 1 };

/** In the order of the array's indices. */
type BatchRecord = { tasks: { name: string; definition: string }[] };
type StartRecord = { job: string; hash: string };

const batchPath = (base: string, jobName: string, extension: string): string =>
  join(slurmFolder(base), 'batches', `${jobName}.${extension}`);
const startPath = (base: string, task: string): string =>
  join(slurmFolder(base), 'started', `${task}.json`);

/**
 * Saves a batch under its job name, and returns its script's path. This comes before `sbatch`, so
 * that an interrupted submission leaves no job that the next one cannot place.
 */
export async function recordBatch(
  base: string,
  jobName: string,
  batch: Batch,
  script: string,
): Promise<string> {
  const tasks = batch.tasks.map((task) => ({ name: task.name, definition: definitionOf(task) }));
  await writeStored(batchPath(base, jobName, 'json'), batchFormat, { tasks });
  await writeAtomically(batchPath(base, jobName, 'sh'), script);
  return batchPath(base, jobName, 'sh');
}

/** Notes the hash that this Slurm job works on, so that a later submission can tell it is outdated. */
export function recordStart(base: string, task: string, hash: string): Promise<void> {
  const { SLURM_ARRAY_JOB_ID: array, SLURM_ARRAY_TASK_ID: index, SLURM_JOB_ID: id } = process.env;
  const job = array ? `${array}_${index}` : id;
  return writeStored(startPath(base, task), startFormat, { job, hash });
}

/** Those entries of the queue that belong to this experiment, with their tasks. */
export async function liveJobs(base: string, queue: readonly QueueEntry[]): Promise<LiveJob[]> {
  const jobs: LiveJob[] = [];
  for (const { id, jobName, state } of queue) {
    const path = batchPath(base, jobName, 'json');
    if (!/^mathlens-[^/]+$/.test(jobName) || !existsSync(path)) continue;
    const { tasks } = await readStored<BatchRecord>(path, batchFormat);
    const { name: task, definition } = tasks[Number(id.split('_')[1] ?? 0)]!;
    const start = existsSync(startPath(base, task))
      ? await readStored<StartRecord>(startPath(base, task), startFormat)
      : undefined;
    const hash = state !== 'waiting' && start?.job === id ? start.hash : undefined;
    jobs.push({ id, task, definition, state, hash });
  }
  return jobs;
}
