import { submitTasks, type SubmitOptions, type Submitted } from '@mathlens/slurm';
import { nxTasks } from './inspect.ts';

export type { ResourceFlags, SubmitOptions, Submitted, SubmittedBatch } from '@mathlens/slurm';

/** Hands Slurm those tasks of `pipelines/PROJECT` that are neither done nor in its queue. */
export function submitExperiment(project: string, options: SubmitOptions = {}): Promise<Submitted> {
  return submitTasks(project, nxTasks, options);
}
