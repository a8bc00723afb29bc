import type { Receipt } from './receipts.ts';

/** A task of an experiment, and how far it has come. */
export interface TaskStatus {
  name: string;
  /** Its stage and settings, as JSON. */
  work: string;
  dependsOn: string[];
  /** Files and folders, as patterns from the workspace's root. */
  outputs: string[];
  cacheable: boolean;
  /** Its cache key. This and the next two are known once all of `dependsOn` are done. */
  hash?: string;
  /** The absolute paths of the source, data and models that it reads. */
  inputs?: string[];
  /** The files that its `outputs` match. */
  files?: string[];
  /** Only of a task that is done. */
  receipt?: Receipt;
  /** Done by a local run, so that its receipt is not yet on the disk. */
  local?: boolean;
}

/** The build system, which knows an experiment's tasks and their hashes. */
export interface TaskSource {
  /** A script that takes `job PROJECT TASK` for `runJob`, and `work FOLDER WORK` for `runWork`. */
  entry: string;
  /**
   * The tasks that lead to a target, each after those that it depends on. With `scratch`, the build
   * system keeps its files there, and leaves the user's cache alone.
   */
  inspectTasks(
    root: string,
    request: { project: string; target: string; scratch?: string },
  ): Promise<TaskStatus[]>;
}
