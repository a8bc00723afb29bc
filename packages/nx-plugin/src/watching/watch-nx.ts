// Follows a run of Nx whose log is held back. Its stderr has the tasks' messages and its own warnings
// and errors, and is passed on. Its stdout is shown only if nothing else explains a failure.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { passEvent, passLines, type NxEvent, type NxWatcher } from './nx-output.ts';

/** What a watched Nx is started with. */
export const watching = {
  // Colours are stripped here. Nx forces them on its tasks, where NO_COLOR would make Node warn.
  env: { MATHLENS_WATCHED: 'true', NO_COLOR: undefined },
  execArgv: ['--import', new URL('../../entry/report-tasks.js', import.meta.url).href],
};

/** Whether `mathlens start` shows this run, with its tasks' messages and without Nx's log. */
export const isWatched = (): boolean => process.env.MATHLENS_WATCHED === 'true';

/** A process that Nx left behind could hold its pipes open for ever. */
const drainMs = 1000;

/** Resolves when Nx has ended, and all that it wrote is passed on. */
export async function watchNx(
  nx: ChildProcess,
  watcher: NxWatcher,
  wasStopped: () => boolean,
): Promise<void> {
  let [log, aTaskFailed] = ['', false];
  // Ctrl-C reaches the tasks too, and that is no failure of theirs.
  nx.on('message', ({ mathlens: event }: { mathlens?: NxEvent }) => {
    if (!event || wasStopped()) return;
    if (event.kind === 'result' && event.status === 'failure') aTaskFailed = true;
    passEvent(event, watcher);
  });
  createInterface({ input: nx.stderr! }).on('line', (line) => {
    if (!wasStopped()) passLines(line, watcher);
  });
  nx.stdout!.setEncoding('utf8').on('data', (text: string) => (log += text));
  const closed = new Promise((resolve) => nx.once('close', resolve));
  const [status, signal] = await once(nx, 'exit');
  await Promise.race([closed, sleep(drainMs, undefined, { ref: false })]);
  for (const pipe of [nx.stdout!, nx.stderr!]) pipe.destroy();
  if (status === 0 || wasStopped()) return;
  // A log that was cut off only lists the tasks so far.
  if (signal) return watcher.onMessage(`mathlens: Nx was ended by ${signal}.`);
  if (aTaskFailed) return;
  passLines(log, watcher);
  watcher.onMessage(`mathlens: Nx itself failed, with status ${status}.`);
}
