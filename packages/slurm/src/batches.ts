import { sha256 } from '@mathlens/core/files';
import type { Stage, Work } from '@mathlens/experiment/task';
import type { TaskStatus } from './task-status.ts';

/** A job in Slurm's queue. One that is `doomed` is being stopped, or can never start. */
export interface LiveJob {
  id: string;
  task: string;
  definition: string;
  state: 'waiting' | 'running' | 'doomed';
  /** The Nx hash that it has begun to compute. */
  hash?: string;
}

/** Tasks that need the same resources and wait for the same tasks: one job array. */
export interface Batch {
  stage: Stage;
  engine: Work['engine'];
  tasks: TaskStatus[];
  /** The tasks that must succeed first, less those that are done. */
  after: string[];
  /** Outdated jobs that must be gone first, because they write the same files. */
  replaces: string[];
}

export interface Submission {
  done: string[];
  /** The id of the job that is already at each of these tasks. */
  queued: Map<string, string>;
  outdated: LiveJob[];
  /** Each after those that it waits for. */
  batches: Batch[];
}

/** Changes with a task's settings and its place in the graph. */
export const definitionOf = ({ work, dependsOn }: TaskStatus): string =>
  sha256(JSON.stringify([work, [...dependsOn].sort()]));

/**
 * Decides what to submit. `tasks` are each after those that they depend on. Slurm gives an array
 * one list of dependencies, so only tasks with the same list share one, and a failure holds up
 * nothing but what needs it.
 */
export function planSubmission(
  tasks: readonly TaskStatus[],
  live: readonly LiveJob[],
  maxArraySize: number,
): Submission {
  const done = new Set(tasks.filter(({ receipt }) => receipt).map(({ name }) => name));
  const queued = new Map<string, string>();
  const outdated: LiveJob[] = [];
  const batches: Batch[] = [];
  const open = new Map<string, Batch>();
  for (const task of tasks) {
    const after = task.dependsOn.filter((name) => !done.has(name)).sort();
    const jobs = live.filter((job) => job.task === task.name);
    const sound = jobs.find(
      ({ state, definition, hash }) =>
        state !== 'doomed' &&
        definition === definitionOf(task) &&
        (hash === undefined || hash === task.hash) &&
        after.every((name) => queued.has(name)),
    );
    const others = jobs.filter((job) => job !== sound);
    outdated.push(...others);
    if (done.has(task.name)) continue;
    if (sound) {
      queued.set(task.name, sound.id);
      continue;
    }
    const { stage, engine } = JSON.parse(task.work) as Work;
    const key = JSON.stringify([stage, engine, after]);
    let batch = open.get(key);
    if (!batch || batch.tasks.length >= maxArraySize) {
      batch = { stage, engine, tasks: [], after, replaces: [] };
      open.set(key, batch);
      batches.push(batch);
    }
    batch.tasks.push(task);
    batch.replaces.push(...others.filter(({ state }) => state !== 'waiting').map(({ id }) => id));
  }
  return { done: [...done], queued, outdated, batches };
}
