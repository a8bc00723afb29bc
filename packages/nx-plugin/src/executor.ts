import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/compute/errors';
import { stderrProgress } from '@mathlens/compute/progress';
import type { ExecutorContext } from '@nx/devkit';
import { threadsFor } from './cores.ts';
import { runWork } from './run.ts';
import type { Work } from './task.ts';

export interface ExecutorOptions {
  /** A stage and its settings, as JSON. */
  work?: string;
  /** Why the experiment cannot run. */
  fault?: string;
}

function refuse(message: string): { success: false } {
  console.error(`mathlens: ${message}`);
  return { success: false };
}

export async function execute(
  { work, fault }: ExecutorOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  if (fault) return refuse(fault);
  const base = join(
    context.root,
    context.projectsConfigurations.projects[context.projectName!]!.root,
  );
  const parallel = process.env.NX_PARALLEL || String(context.nxJsonConfiguration.parallel ?? 3);
  const targets = Object.values(context.taskGraph?.tasks ?? {}).map(({ target }) => target.target);
  const alone = context.target?.parallelism === false;
  const threads = threadsFor(alone ? '1' : parallel, targets, availableParallelism());
  try {
    await runWork(JSON.parse(work!) as Work, {
      base,
      out: join(base, 'out'),
      threads,
      progress: stderrProgress(),
    });
    return { success: true };
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return refuse(errorMessage(error));
  }
}
