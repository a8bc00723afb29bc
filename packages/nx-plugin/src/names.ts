// Nx hashes all of a project's targets into each of its tasks. So that one more layer reruns no
// other, each task is a project of its own, named EXPERIMENT/TASK, with one target.
import { InputError } from '@mathlens/core/errors';

export const taskTarget = 'run';

export const taskProject = (experiment: string, task: string): string => `${experiment}/${task}`;

/** The experiment and the task that a project stands for. An experiment's own has no task. */
export function splitProject(project: string): { experiment: string; task?: string } {
  const [experiment, task] = project.split('/');
  return { experiment: experiment!, task };
}

/** Nx reads the paths of outputs as globs and the names of projects as patterns, with no escapes. */
export function checkExperimentName(name: string): void {
  const [character] = /[()[\]{}*?\\]|^!/.exec(name) ?? [];
  if (character === undefined) return;
  throw new InputError(
    `Nx would take the "${character}" in the name ${name} for a pattern, and could not cache its outputs. Name the folder with letters, digits and hyphens.`,
  );
}
