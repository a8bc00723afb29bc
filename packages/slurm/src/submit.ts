import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { cacheRoot, withLock } from '@mathlens/core/files';
import { shellWord } from '@mathlens/core/shell';
import { readExperimentIn } from '@mathlens/experiment/file';
import { planSubmission, type Submission } from './batches.ts';
import { removeReceipt, slurmFolder, writeReceipt } from './receipts.ts';
import { liveJobs, recordBatch } from './records.ts';
import {
  readResources,
  resourcesFor,
  resourcesOfFlags,
  type ResourceFlags,
  type ResourceSettings,
} from './resources.ts';
import { jobScript, sbatchOptions } from './script.ts';
import { arrayLimit, cancel, NoSlurm, readQueue, sbatch, usualArraySize } from './commands.ts';
import type { TaskSource, TaskStatus } from './task-status.ts';

export interface SubmitOptions {
  /** The workspace. By default the working directory. */
  root?: string;
  resources?: ResourceFlags;
  /** Submits, cancels and records nothing. It also works without Slurm. */
  dryRun?: boolean;
}

export interface SubmittedBatch {
  /** The `sbatch` command without its script, quoted for a shell. */
  command: string;
  /** In a dry run the ids are made up, as `JOB1`. */
  jobs: { task: string; id: string }[];
}

export interface Submitted {
  done: string[];
  queued: { task: string; id: string }[];
  cancelled: { task: string; id: string }[];
  batches: SubmittedBatch[];
  logs: string;
}

interface Request {
  root: string;
  project: string;
  base: string;
  settings: ResourceSettings[];
  dryRun: boolean;
  source: TaskSource;
}

async function plan({
  root,
  project,
  base,
  dryRun,
  source,
}: Request): Promise<Submission & { tasks: TaskStatus[] }> {
  // The queue is read first, so that a job that ends meanwhile is seen there or by its receipt.
  const [queue, limit] = await Promise.all([readQueue(), arrayLimit()]).catch((error: unknown) => {
    if (dryRun && error instanceof NoSlurm) return [[], usualArraySize] as const;
    throw error;
  });
  const live = await liveJobs(base, queue);
  const tasks = await source.inspectTasks(root, { project, target: 'report' });
  return { tasks, ...planSubmission(tasks, live, limit) };
}

async function submitMissing(request: Request): Promise<Submitted> {
  const { root, project, base, settings, dryRun } = request;
  const { tasks, done, queued, outdated, batches } = await plan(request);
  const logs = join(slurmFolder(base), 'logs');
  if (!dryRun) {
    await mkdir(logs, { recursive: true });
    await cancel(outdated.map(({ id }) => id));
    for (const { name, local, receipt, cacheable } of tasks) {
      // Jobs do not see Nx's cache.
      if (local) await writeReceipt(base, name, receipt!);
      // An uncached task's hash leaves out its inputs, so an old receipt would still fit.
      else if (!receipt && !cacheable) await removeReceipt(base, name);
    }
  }
  const job = {
    root,
    command: [process.execPath, request.source.entry, 'job', project],
    env: { MATHLENS_CACHE: cacheRoot(), MATHLENS_WITHOUT: process.env.MATHLENS_WITHOUT ?? '' },
  };
  const ids = new Map(queued);
  const submitted: SubmittedBatch[] = [];
  for (const batch of batches) {
    const names = batch.tasks.map(({ name }) => name);
    const jobName = `mathlens-${project}-${batch.stage}-${randomBytes(4).toString('hex')}`;
    const options = sbatchOptions(batch, resourcesFor(batch, settings), { jobName, logs, ids });
    let id = `JOB${submitted.length + 1}`;
    if (!dryRun) {
      const script = await recordBatch(base, jobName, batch, jobScript(names, job));
      id = await sbatch([...options, script]).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(
          `Slurm did not take ${names[0]}. ${error.message}\nCheck the resources of the stage ${batch.stage}, in slurm.yaml or the flags, and submit again. The jobs before it stay in the queue.`,
        );
      });
    }
    const jobs = names.map((task, at) => ({ task, id: names.length > 1 ? `${id}_${at}` : id }));
    for (const { task, id } of jobs) ids.set(task, id);
    submitted.push({ command: ['sbatch', ...options].map(shellWord).join(' '), jobs });
  }
  return {
    done,
    queued: [...queued].map(([task, id]) => ({ task, id })),
    cancelled: outdated
      .filter(({ state }) => state !== 'doomed')
      .map(({ task, id }) => ({ task, id })),
    batches: submitted,
    logs,
  };
}

/** Hands Slurm those tasks of `pipelines/PROJECT` that are neither done nor in its queue. */
export async function submitTasks(
  project: string,
  source: TaskSource,
  { root = '.', resources = {}, dryRun = false }: SubmitOptions = {},
): Promise<Submitted> {
  const folder = join(root, 'pipelines', project);
  if ((await readExperimentIn(folder)).engine === 'tfjs-gpu')
    throw new InputError(
      `${project} uses the engine tfjs-gpu, whose tasks hash differently on hosts with and without a GPU. Give it onnx-cuda or onnx-cpu for a cluster.`,
    );
  const settings = [await readResources(folder), resourcesOfFlags(resources)];
  const request = { root: resolve(root), project, base: resolve(folder), settings, dryRun, source };
  if (dryRun) return submitMissing(request);
  // Two submissions at once would each find the same tasks missing.
  return withLock(join(slurmFolder(request.base), 'submit'), () => submitMissing(request));
}
