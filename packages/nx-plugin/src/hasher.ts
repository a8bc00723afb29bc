import { sha256 } from '@mathlens/core/files';
import type { Hash, HasherContext, Task } from '@nx/devkit';

/**
 * Nx hashes the configuration of all a project's targets into each of its tasks, so one more
 * layer would rerun everything. This keeps Nx's hash, with the task's own target in that place.
 * An Nx that ignores this function still gives right results, only with more reruns.
 */
export async function hashTask(
  task: Task,
  context: HasherContext & { env?: NodeJS.ProcessEnv },
): Promise<Hash> {
  const hash = await context.hasher.hashTask(task, context.taskGraph, context.env ?? process.env);
  const { project, target } = task.target;
  const { options, outputs } = context.projectsConfigurations.projects[project]!.targets![target]!;
  const inputs = Object.entries(hash.details.nodes)
    .filter(([input]) => input !== `${project}:ProjectConfiguration`)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = sha256(JSON.stringify([hash.details.command, inputs, options, outputs]));
  // Nx's cache expects hashes like its own: 64 bits, in decimal.
  return { ...hash, value: BigInt(`0x${digest.slice(0, 16)}`).toString() };
}
