// A task's share of the cores. It follows from the command line, and not from what happens to run
// beside the task, because another number of threads may add in another order.
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { threadsFor } from '@mathlens/experiment/cores';
import { splitProject } from '../names.ts';
import { projectsNamed } from '../notices.ts';
import { currentNxJson, currentProjects, taskGraphOf } from '../nx-internals.ts';
import type { TaskOptions } from './messages.ts';

/** Nx does not tell a plugin which tasks will run, so they are read off its command line. */
function tasksOfRun(argv: readonly string[], experiment: string): string[] {
  const graph = currentProjects();
  const words = argv.flatMap((word) => word.split(/[=,:\s]/));
  const named = new Set([experiment, ...projectsNamed(argv, Object.keys(graph.nodes))]);
  const graphs = [...named].flatMap((project) =>
    Object.keys(graph.nodes[project]!.data.targets ?? {})
      .filter((target) => words.includes(target))
      .map((target) => taskGraphOf(graph, project, target)),
  );
  const projects = graphs.flatMap(({ tasks }) =>
    Object.values(tasks).map(({ target }) => target.project),
  );
  return [...new Set(projects)].flatMap((project) => splitProject(project).task ?? []);
}

/** Gives each task of a run its number of threads. `parallel` is the task's `NX_PARALLEL`. */
export function threadShares(
  argv: readonly string[],
): (task: TaskOptions, parallel?: string) => number {
  const runs = new Map<string, string[]>();
  return (task, parallel) => {
    const experiment = basename(task.experiment);
    if (!runs.has(experiment)) runs.set(experiment, tasksOfRun(argv, experiment));
    const slots = task.alone ? '1' : parallel || String(currentNxJson().parallel ?? 3);
    return threadsFor(slots, runs.get(experiment)!, availableParallelism(), task.work.stage);
  };
}
