// Starts Nx on an experiment, for `mathlens start`.
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { tasksAtOnce, thisMachine } from '@mathlens/experiment/cores';
import type { NxWatcher } from './watching/nx-output.ts';
import { watching, watchNx } from './watching/watch-nx.ts';

const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Has Nx bring an experiment's report up to date, and returns its status. Its log goes to stderr,
 * unless a watcher takes the tasks' events and messages in its place.
 */
export async function runThroughNx(project: string, watcher?: NxWatcher): Promise<number> {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve('nx/package.json');
  const nx = join(dirname(manifest), require(manifest).bin.nx);
  const style = '--output-style=stream-without-prefixes';
  const args = ['run-many', '-t', 'report', '-p', project, style];
  // `run-many` would succeed without running anything, and leave older results to pass for new.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(project))
    throw new InputError(
      `Nx cannot select "${project}". Name the folder with letters, digits and hyphens.`,
    );
  if (
    spawnSync('git', [
      'check-ignore',
      '--quiet',
      '--no-index',
      `pipelines/${project}/experiment.yaml`,
    ]).status === 0
  )
    throw new InputError(
      `git ignores the experiment ${project}, so Nx cannot see it. Take it out of .gitignore.`,
    );
  // A process for each of Nx's plugins would take a third of a cached run.
  const defaults = { NX_PARALLEL: String(tasksAtOnce(thisMachine())), NX_ISOLATE_PLUGINS: 'false' };
  const watch = watcher && watching;
  const env = { ...defaults, ...process.env, ...watch?.env };
  const log = watch ? 'pipe' : 2;
  const preload = new URL('../entry/end-with-parent.js', import.meta.url).href;
  const child = fork(nx, args, {
    execArgv: ['--import', preload, ...(watch?.execArgv ?? [])],
    stdio: ['ignore', log, log, 'ipc'],
    env,
  });
  // Nx stops its tasks, and this process ends only after them.
  let stoppedBy: NodeJS.Signals | undefined;
  const pass = (signal: NodeJS.Signals): void => void child.kill((stoppedBy = signal));
  for (const signal of stopSignals) process.on(signal, pass);
  const followed = watcher && watchNx(child, watcher, () => stoppedBy !== undefined);
  const [[status]] = await Promise.all([once(child, 'exit'), followed]);
  for (const signal of stopSignals) process.off(signal, pass);
  return stoppedBy ? 128 + constants.signals[stoppedBy] : (status ?? 1);
}
