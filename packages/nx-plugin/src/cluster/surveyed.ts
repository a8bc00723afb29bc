import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import type { Receipt } from '@mathlens/slurm/receipts';

export const clusterEntry = fileURLToPath(new URL('../../entry/cluster.js', import.meta.url));

export interface SurveyRequest {
  project: string;
  target: string;
  /** Whether what the local Nx cache holds counts as done. */
  withCache: boolean;
}

/** A task of Nx's graph. Paths are from the workspace's root. */
export interface SurveyedTask {
  name: string;
  /** Its stage and settings, as JSON. */
  work: string;
  dependsOn: string[];
  outputs: string[];
  cacheable: boolean;
  /** Nx's hash and the source files in it, known once all of `dependsOn` are done. */
  hash?: string;
  sources?: string[];
  /** Only of a task that is done. */
  receipt?: Receipt;
  /** Done by a local run, so that its receipt is not yet on the disk. */
  local?: boolean;
}

export type SurveyAnswer = { tasks: SurveyedTask[] } | { fault: string };

/**
 * The tasks that lead to a target, each after those that it depends on. With `scratch`, Nx keeps
 * its files there and leaves the user's cache and database alone.
 */
export async function surveyTasks(
  root: string,
  { project, target, scratch }: { project: string; target: string; scratch?: string },
): Promise<SurveyedTask[]> {
  const request: SurveyRequest = { project, target, withCache: scratch === undefined };
  const child = fork(clusterEntry, ['survey', JSON.stringify(request)], {
    cwd: root,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    env: {
      ...process.env,
      NX_DAEMON: 'false',
      NX_ISOLATE_PLUGINS: 'false',
      ...(scratch && { NX_CACHE_DIRECTORY: scratch, NX_WORKSPACE_DATA_DIRECTORY: scratch }),
    },
  });
  let answer: SurveyAnswer | undefined;
  let log = '';
  child.on('message', (message: SurveyAnswer) => (answer = message));
  child.stderr!.on('data', (chunk) => (log += chunk));
  await once(child, 'close');
  if (!answer) throw new Error(`Nx could not list the tasks of ${project}.\n${log}`);
  if ('fault' in answer) throw new InputError(answer.fault);
  return answer.tasks;
}
