// What passes between a task's command, the pool of workers and a worker.
import type { Work } from '@mathlens/experiment/task';

/** A task as its target describes it, in the variable `MATHLENS_TASK`. All of it is in its hash. */
export interface TaskOptions {
  /** The experiment's folder, as a path from the workspace's root. */
  experiment: string;
  name: string;
  work: Work;
  /** As paths from the workspace's root. */
  outputs: string[];
  /** Whether Nx runs no other task beside it. */
  alone: boolean;
  /** A digest of the code that the task runs. It is here only to enter the task's hash. */
  source: string;
  /** The task's `fingerprintArguments`. */
  external: string[];
}

/** What a worker is told. */
export interface Assignment extends TaskOptions {
  root: string;
  threads: number;
  /** Nx's hash of the task, unless Nx is told to use no cache. */
  hash?: string;
}

export interface ProgressMessage {
  kind: 'progress';
  label: string;
  done: number;
  total: number;
}

export type WorkerMessage =
  | { kind: 'output'; text: string }
  | ProgressMessage
  | { kind: 'ended'; success: boolean; reusable: boolean };

/** What becomes of a task that is no cache hit. `project` is `EXPERIMENT/TASK`. */
export type TaskEvent = { project: string } & (
  { kind: 'started' } | ProgressMessage | { kind: 'ended'; success: boolean }
);
