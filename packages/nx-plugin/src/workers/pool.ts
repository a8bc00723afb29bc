// The workers of one run of Nx. None outlives the run, so none can hold older code than Nx hashed.
import { fork, type ChildProcess } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import type { Assignment, WorkerMessage } from './messages.ts';

export interface Job {
  task: Assignment;
  /** The task's environment. Only a worker that was started in the same one takes it. */
  env: NodeJS.ProcessEnv;
  /** Kills the worker. */
  signal?: AbortSignal;
  onMessage(message: Exclude<WorkerMessage, { kind: 'ended' }>): void;
}

export interface Pool {
  /** Returns whether the task succeeded. Nx decides how many run at once. */
  run(job: Job): Promise<boolean>;
  close(): void;
}

interface Worker {
  child: ChildProcess;
  env: NodeJS.ProcessEnv;
  /** Set while it waits for a task. */
  idleTimer?: NodeJS.Timeout;
}

const workerEntry = new URL('../../entry/worker.js', import.meta.url);
/** Each training step returns new buffers. With a small heap, V8 would keep collecting all of it. */
const workerFlags = ['--expose-gc', '--initial-old-space-size=256'];
const longestIdleMs = 60_000;

function suddenEnd({ name }: Assignment, status: number | null, signal: string | null): string {
  const how = signal ? `was killed by ${signal}` : `ended with status ${status}`;
  const hint = signal === 'SIGKILL' ? ' The machine may have run out of memory.' : '';
  return `mathlens: The process of ${name} ${how}.${hint}\n`;
}

/** Hands a task to a worker's process, and waits for the end of either. */
function assign(
  child: ChildProcess,
  { task, signal, onMessage }: Job,
): Promise<{ success: boolean; reusable: boolean }> {
  return new Promise((resolve) => {
    const print = (text: string): void => onMessage({ kind: 'output', text });
    // Every file is written whole or not at all, so there is nothing for a task to finish.
    const kill = (): boolean => child.kill('SIGKILL');
    function settle(outcome: { success: boolean; reusable: boolean }): void {
      child.off('message', receive).off('close', onClose);
      child.stderr!.off('data', print);
      signal?.removeEventListener('abort', kill);
      resolve(outcome);
    }
    function receive(message: WorkerMessage): void {
      if (message.kind === 'ended') settle(message);
      else onMessage(message);
    }
    function onClose(status: number | null, killedBy: string | null): void {
      print(suddenEnd(task, status, killedBy));
      settle({ success: false, reusable: false });
    }
    child.on('message', receive).on('close', onClose);
    // Node and native libraries write their last words there.
    child.stderr!.on('data', print);
    signal?.addEventListener('abort', kill);
    child.send(task);
    if (signal?.aborted) kill();
  });
}

export function openPool(entry: URL = workerEntry): Pool {
  const workers = new Set<Worker>();

  function retire(worker: Worker): void {
    clearTimeout(worker.idleTimer);
    workers.delete(worker);
    worker.child.kill('SIGKILL');
  }

  function start({ task, env }: Job): Worker {
    const child = fork(entry, {
      cwd: task.root,
      env,
      execArgv: workerFlags,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const worker = { child, env };
    child.stderr!.setEncoding('utf8').resume();
    // Its task, if it has one, then fails as the process closes.
    child.on('error', () => retire(worker)).on('exit', () => retire(worker));
    workers.add(worker);
    return worker;
  }

  async function run(job: Job): Promise<boolean> {
    const idle = [...workers].find(
      ({ idleTimer, env }) => idleTimer && isDeepStrictEqual(env, job.env),
    );
    const worker = idle ?? start(job);
    clearTimeout(worker.idleTimer);
    worker.idleTimer = undefined;
    const { success, reusable } = await assign(worker.child, job);
    if (reusable) worker.idleTimer = setTimeout(() => retire(worker), longestIdleMs);
    else retire(worker);
    return success;
  }

  function close(): void {
    process.off('exit', close);
    workers.forEach(retire);
  }

  // A worker that is busy would not notice that this process has ended.
  process.on('exit', close);
  return { run, close };
}
