import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '@mathlens/core/errors';
import { readNxJson } from 'nx/src/config/nx-json';
import type { Task, TaskGraph } from 'nx/src/config/task-graph';
import { createTaskHasher } from 'nx/src/hasher/create-task-hasher';
import { hashTask } from 'nx/src/hasher/hash-task';
import { createProjectGraphAsync } from 'nx/src/project-graph/project-graph';
import { DbCache, getCache } from 'nx/src/tasks-runner/cache';
import { createTaskGraph } from 'nx/src/tasks-runner/create-task-graph';
import { getTaskIOService } from 'nx/src/tasks-runner/task-io-service';
import { workspaceRoot as root } from 'nx/src/utils/workspace-root';
import { digestsOf, validReceipt, type Receipt } from '@mathlens/slurm/receipts';
import type { SurveyedTask, SurveyRequest } from './surveyed.ts';

const upstreamOf = (graph: TaskGraph, { id }: Task): Task[] =>
  graph.dependencies[id]!.map((edge) => graph.tasks[edge.id]!);

/** A task and all that it needs, each after its own needs. */
function inOrder(graph: TaskGraph, task: Task, seen = new Set<Task>()): Set<Task> {
  for (const before of upstreamOf(graph, task)) if (!seen.has(before)) inOrder(graph, before, seen);
  return seen.add(task);
}

/** A receipt for outputs that a local run has left, and that Nx's cache vouches for. */
async function cachedReceipt(task: Task): Promise<Receipt | undefined> {
  const cache = getCache({ lifeCycle: {} });
  const entry = cache instanceof DbCache ? await cache.get(task) : null;
  if (entry?.code !== 0) return undefined;
  const files = await digestsOf(root, task.outputs);
  const same = isDeepStrictEqual(files, await digestsOf(entry.outputsPath, task.outputs));
  return same && Object.keys(files).length > 0 ? { hash: task.hash!, files } : undefined;
}

/**
 * Asks Nx for a target's task graph and hashes, and finds which tasks are done. It runs no task.
 * Nx reads the workspace once in a process, so each survey needs a process of its own.
 */
export async function survey({
  project,
  target,
  withCache,
}: SurveyRequest): Promise<SurveyedTask[]> {
  const projects = await createProjectGraphAsync();
  const { root: folder, targets = {} } = projects.nodes[project]?.data ?? {};
  if (folder === undefined || folder !== `pipelines/${project}`)
    throw new InputError(`Nx cannot see the experiment ${project}. Take it out of .gitignore.`);
  const fault = targets.report?.options?.fault;
  if (fault) throw new InputError(fault);
  if (!targets[target])
    throw new InputError(`${project} no longer has a task ${target}. Submit it again.`);

  const base = resolve(root, folder);
  const overrides = { __overrides_unparsed__: [] };
  const graph = createTaskGraph(projects, {}, [project], [target], undefined, overrides);
  const hasher = createTaskHasher(projects, readNxJson(), {});
  const sources = new Map<string, string[]>();
  getTaskIOService().subscribeToTaskInputs(({ taskId, inputs }) => {
    sources.set(taskId, inputs.files);
  });

  const found = new Map<Task, SurveyedTask>();
  const goal = Object.values(graph.tasks).find((task) => task.target.target === target)!;
  for (const task of inOrder(graph, goal)) {
    const name = task.target.target;
    const upstream = upstreamOf(graph, task).map((before) => found.get(before)!);
    const surveyed: SurveyedTask = {
      name,
      work: targets[name]!.options.work,
      dependsOn: upstream.map((before) => before.name),
      outputs: task.outputs,
      cacheable: task.cache !== false,
    };
    found.set(task, surveyed);
    // A hash covers the outputs upstream, so it means nothing until those are right.
    if (!upstream.every(({ receipt }) => receipt)) continue;
    await hashTask(hasher, projects, graph, task, process.env, null);
    const hash = (surveyed.hash = task.hash!);
    surveyed.sources = sources.get(task.id);
    surveyed.receipt = await validReceipt({ root, base }, { ...surveyed, hash });
    if (surveyed.receipt || !withCache) continue;
    // The local run that made all of an uncached task's inputs went on to that task.
    if (surveyed.cacheable) surveyed.receipt = await cachedReceipt(task);
    else if (upstream.every(({ local }) => local)) surveyed.receipt = { hash, files: {} };
    surveyed.local = surveyed.receipt !== undefined;
  }
  return [...found.values()];
}
