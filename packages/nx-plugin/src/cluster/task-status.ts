// Asks Nx for an experiment's tasks and their hashes, and finds which are done. It runs no task.
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '@mathlens/core/errors';
import { movedModel } from '@mathlens/experiment/task';
import type { TaskStatus } from '@mathlens/slurm';
import { digestsOf, validReceipt, type Receipt } from '@mathlens/slurm/receipts';
import {
  createProjectGraphAsync,
  workspaceRoot as root,
  type Task,
  type TaskGraph,
} from '@nx/devkit';
import { decodeArgument } from '../fingerprint.ts';
import { splitProject, taskProject, taskTarget } from '../names.ts';
import { cachedOutputs, filesOfOutputs, taskGraphOf, taskHasher } from '../nx-internals.ts';
import { optionsOf } from '../projects.ts';
import { openSourceCache } from '../source-cache.ts';
import { packagesFolder } from '../stage-source.ts';
import type { TaskOptions } from '../workers/messages.ts';

export interface StatusRequest {
  project: string;
  target: string;
  /** Whether what the local Nx cache holds counts as done. */
  withCache: boolean;
}

const upstreamOf = (graph: TaskGraph, { id }: Task): Task[] =>
  graph.dependencies[id]!.map((edge) => graph.tasks[edge.id]!);

/** A task and all that it needs, each after its own needs. */
function inOrder(graph: TaskGraph, task: Task, seen = new Set<Task>()): Set<Task> {
  for (const before of upstreamOf(graph, task)) if (!seen.has(before)) inOrder(graph, before, seen);
  return seen.add(task);
}

/** A receipt for outputs that a local run has left, and that Nx's cache vouches for. */
async function cachedReceipt(task: Task, outputs: string[]): Promise<Receipt | undefined> {
  const cache = await cachedOutputs(task);
  if (cache === undefined || outputs.length === 0) return undefined;
  const files = await digestsOf(root, outputs);
  const cached = await digestsOf(cache, filesOfOutputs(cache, task.outputs));
  return isDeepStrictEqual(files, cached) ? { hash: task.hash!, files } : undefined;
}

/** The user's files and model folders behind a task's fingerprints. */
function externalPaths({ external }: TaskOptions): string[] {
  return external.flatMap((argument) => {
    const { base, input } = decodeArgument(argument, root);
    const paths = 'paths' in input ? [...input.paths] : [];
    if ('model' in input) movedModel(input.model, (path) => (paths.push(path), path));
    return paths.map((path) => resolve(base, path));
  });
}

/** Nx reads the workspace once in a process, so each call needs a process of its own. */
export async function taskStatuses({
  project,
  target,
  withCache,
}: StatusRequest): Promise<TaskStatus[]> {
  const projects = await createProjectGraphAsync();
  const { root: folder, targets = {} } = projects.nodes[project]?.data ?? {};
  if (folder === undefined || folder !== `pipelines/${project}`)
    throw new InputError(`Nx cannot see the experiment ${project}. Take it out of .gitignore.`);
  const fault = targets.report?.options?.fault;
  if (fault) throw new InputError(JSON.parse(fault));
  const goal = taskProject(project, target);
  if (!projects.nodes[goal])
    throw new InputError(`${project} no longer has a task ${target}. Submit it again.`);

  const base = resolve(root, folder);
  const graph = taskGraphOf(projects, goal, taskTarget);
  const hashOne = taskHasher(projects, graph);
  const sources = await openSourceCache(root);
  const found = new Map<Task, TaskStatus>();
  for (const task of inOrder(graph, graph.tasks[`${goal}:${taskTarget}`]!)) {
    const { data } = projects.nodes[task.target.project]!;
    const options = optionsOf(data.targets![taskTarget]!);
    const upstream = upstreamOf(graph, task).map((before) => found.get(before)!);
    const status: TaskStatus = {
      name: splitProject(task.target.project).task!,
      work: JSON.stringify(options.work),
      dependsOn: upstream.map((before) => before.name),
      outputs: task.outputs,
      cacheable: task.cache !== false,
    };
    found.set(task, status);
    // A hash covers the outputs upstream, so it means nothing until those are right.
    if (!upstream.every(({ receipt }) => receipt)) continue;
    const source = await sources.sourceOf(options.work);
    status.inputs = [
      ...(await hashOne(task)).map((file) => join(root, file)),
      ...source.files.map((file) => join(packagesFolder, file)),
      ...externalPaths(options),
    ];
    const hash = (status.hash = task.hash!);
    const files = (status.files = filesOfOutputs(root, task.outputs));
    status.receipt = await validReceipt({ root, base }, { name: status.name, hash, files });
    if (status.receipt || !withCache) continue;
    // The local run that made all of an uncached task's inputs went on to that task.
    if (status.cacheable) status.receipt = await cachedReceipt(task, files);
    else if (upstream.every(({ local }) => local)) status.receipt = { hash, files: {} };
    status.local = status.receipt !== undefined;
  }
  return [...found.values()];
}
