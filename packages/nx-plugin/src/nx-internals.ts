// What mathlens takes from Nx beyond its public API. Check this file, and the hook in
// `entry/report-tasks.js`, after an upgrade of Nx.
import type { NxJsonConfiguration, ProjectGraph, Task, TaskGraph } from '@nx/devkit';
import { readNxJson } from 'nx/src/config/nx-json';
import { createTaskHasher } from 'nx/src/hasher/create-task-hasher';
import { hashTask } from 'nx/src/hasher/hash-task';
import native from 'nx/src/native';
import { readCachedProjectGraph } from 'nx/src/project-graph/project-graph';
import { DbCache, getCache } from 'nx/src/tasks-runner/cache';
import { createTaskGraph } from 'nx/src/tasks-runner/create-task-graph';
import { getTaskIOService } from 'nx/src/tasks-runner/task-io-service';

/** These two are public too, but `@nx/devkit` is slow to load. */
export const currentProjects = (): ProjectGraph => readCachedProjectGraph();
export const currentNxJson = (): NxJsonConfiguration => readNxJson();

/** The files that Nx would cache for these outputs, as paths from `root`. */
export const filesOfOutputs = (root: string, outputs: string[]): string[] =>
  native.getFilesForOutputsBatch(root, [outputs])[0]!.sort();

/** A target with all that it depends on. */
export const taskGraphOf = (projects: ProjectGraph, project: string, target: string): TaskGraph =>
  createTaskGraph(projects, {}, [project], [target], undefined, { __overrides_unparsed__: [] });

/** Gives a task the hash that a run would give it, and returns the input files in that hash. */
export function taskHasher(
  projects: ProjectGraph,
  graph: TaskGraph,
): (task: Task) => Promise<string[]> {
  const hasher = createTaskHasher(projects, readNxJson(), {});
  const files = new Map<string, string[]>();
  getTaskIOService().subscribeToTaskInputs(({ taskId, inputs }) => {
    files.set(taskId, inputs.files);
  });
  return async (task) => {
    await hashTask(hasher, projects, graph, task, process.env, null);
    return files.get(task.id) ?? [];
  };
}

/** The folder in which the local cache keeps a hashed task's outputs, if it succeeded there. */
export async function cachedOutputs(task: Task): Promise<string | undefined> {
  const cache = getCache({ lifeCycle: {} });
  const entry = cache instanceof DbCache ? await cache.get(task) : null;
  return entry?.code === 0 ? entry.outputsPath : undefined;
}
