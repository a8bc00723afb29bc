import { join } from 'node:path';
import { errorMessage, isUsersFault } from '@mathlens/core/errors';
import { nxTasks, type StatusAnswer } from './inspect.ts';

/** The processes of `mathlens submit` and its jobs. Each starts in the workspace's root. */
const steps: Record<string, (...args: string[]) => Promise<number>> = {
  async job(project, task) {
    const { runJob } = await import('@mathlens/slurm');
    return runJob(process.cwd(), { project, target: task }, nxTasks);
  },

  async inspect(request) {
    const { taskStatuses } = await import('./task-status.ts');
    const answer: StatusAnswer = await taskStatuses(JSON.parse(request)).then(
      (tasks) => ({ tasks }),
      (error: unknown) =>
        isUsersFault(error) ? { fault: errorMessage(error) } : Promise.reject(error),
    );
    await new Promise((sent) => process.send!(answer, sent));
    return 0;
  },

  async work(base, work) {
    const { runWork } = await import('@mathlens/experiment/run');
    const { stderrProgress } = await import('@mathlens/core/progress');
    const threads = Number(process.env.SLURM_CPUS_PER_TASK) || 1;
    const out = join(base, 'out');
    await runWork(JSON.parse(work), { base, out, threads, progress: stderrProgress() });
    return 0;
  },
};

/** Returns the exit status. */
export async function runStep(step: string, args: string[]): Promise<number> {
  try {
    return await steps[step]!(...args);
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    console.error(`mathlens: ${errorMessage(error)}`);
    return 1;
  }
}
