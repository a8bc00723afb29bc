// Nx as the source of the tasks and hashes that the package `slurm` submits.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import type { TaskSource, TaskStatus } from '@mathlens/slurm';
import type { StatusRequest } from './task-status.ts';

export type StatusAnswer = { tasks: TaskStatus[] } | { fault: string };

const entry = fileURLToPath(new URL('../../entry/cluster.js', import.meta.url));

const inspectTasks: TaskSource['inspectTasks'] = async (root, { project, target, scratch }) => {
  const request: StatusRequest = { project, target, withCache: scratch === undefined };
  const child = fork(entry, ['inspect', JSON.stringify(request)], {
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
  let answer: StatusAnswer | undefined;
  let log = '';
  child.on('message', (message: StatusAnswer) => (answer = message));
  child.stderr!.on('data', (chunk) => (log += chunk));
  await once(child, 'close');
  if (!answer) throw new Error(`Nx could not list the tasks of ${project}.\n${log}`);
  if ('fault' in answer) throw new InputError(answer.fault);
  return answer.tasks;
};

export const nxTasks: TaskSource = { entry, inspectTasks };
