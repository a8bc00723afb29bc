export { runJob } from './job.ts';
export type { ResourceFlags } from './resources.ts';
export { submitTasks, type SubmitOptions, type Submitted, type SubmittedBatch } from './submit.ts';
export type { TaskSource, TaskStatus } from './task-status.ts';
