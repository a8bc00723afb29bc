// Lets the commands of one run of Nx hand their tasks to a pool of workers, through a local socket.
// A command sends its environment as a line of JSON, and gets lines of `Answer` back.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { taskProject } from '../names.ts';
import type { TaskEvent, TaskOptions } from './messages.ts';
import { openPool } from './pool.ts';

export type Answer = { text: string } | { success: boolean };

export interface Run {
  workspaceRoot: string;
  argv: readonly string[];
}

export interface Dispatcher {
  /** Runs the task that a command's environment describes. */
  run(
    env: NodeJS.ProcessEnv,
    print: (text: string) => void,
    signal?: AbortSignal,
  ): Promise<boolean>;
  close(): void;
}

/** These differ from task to task, and no stage reads them. */
const isOfOneTask = (variable: string): boolean =>
  /^(MATHLENS_TASK$|NX_TASK_|NX_TERMINAL_|NX_STREAM_|LERNA_)/.test(variable);

/** Tells the process that forked Nx, such as `mathlens start`. */
function announce(event: TaskEvent): void {
  if (process.connected) process.send?.({ mathlens: event }, undefined, undefined, () => {});
}

export function openDispatcher({ workspaceRoot: root, argv }: Run): Dispatcher {
  const pool = openPool();
  let shares: Promise<(task: TaskOptions, parallel?: string) => number> | undefined;
  return {
    async run(env, print, signal) {
      const options: TaskOptions = JSON.parse(env.MATHLENS_TASK!);
      const project = taskProject(basename(options.experiment), options.name);
      shares ??= import('./threads.ts').then(({ threadShares }) => threadShares(argv));
      const threads = (await shares)(options, env.NX_PARALLEL);
      const hash = env.NX_SKIP_NX_CACHE === 'true' ? undefined : env.NX_TASK_HASH;
      announce({ project, kind: 'started' });
      const success = await pool.run({
        task: { ...options, root, threads, hash },
        env: Object.fromEntries(Object.entries(env).filter(([name]) => !isOfOneTask(name))),
        signal,
        onMessage: (message) =>
          message.kind === 'output' ? print(message.text) : announce({ project, ...message }),
      });
      announce({ project, kind: 'ended', success });
      return success;
    },
    close: pool.close,
  };
}

function serve(socket: Socket, dispatcher: Dispatcher): void {
  const answer = (message: Answer): boolean => socket.write(`${JSON.stringify(message)}\n`);
  // Nx stops a task by killing its command.
  const stopped = new AbortController();
  socket.on('close', () => stopped.abort());
  const lines = createInterface(socket).on('error', () => socket.destroy());
  async function runLine(line: string): Promise<void> {
    try {
      const print = (text: string): boolean => answer({ text });
      answer({ success: await dispatcher.run(JSON.parse(line), print, stopped.signal) });
    } catch (error) {
      answer({ text: `${(error as Error).stack}\n` });
      answer({ success: false });
    }
  }
  lines.once('line', (line) => void runLine(line));
}

/** Where only this user can connect, and how to clear that place away. */
function privateAddress(): { address: string; remove(): void } {
  if (process.platform === 'win32')
    return { address: `\\\\.\\pipe\\mathlens-${randomUUID()}`, remove() {} };
  const folder = mkdtempSync(join(tmpdir(), 'mathlens-'));
  return {
    address: join(folder, 's'),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** A longer address would be cut short, to one outside its folder. */
const longestAddress = 100;

/** Starts no worker until a task comes. Gives nothing where no socket can be made. */
export async function openServer(
  run: Run,
): Promise<{ address: string; close(): void } | undefined> {
  const dispatcher = openDispatcher(run);
  const server = createServer((socket) => serve(socket, dispatcher)).unref();
  let place: ReturnType<typeof privateAddress> | undefined;
  function close(): void {
    process.off('exit', close);
    server.close();
    dispatcher.close();
    place?.remove();
  }
  process.on('exit', close);
  try {
    place = privateAddress();
    if (Buffer.byteLength(place.address) > longestAddress) return void close();
    await once(server.listen(place.address), 'listening');
    return { address: place.address, close };
  } catch {
    return void close();
  }
}
