// Starts npm on any system. On Windows it is a batch file, which Node's own `spawn` does not run.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';
import spawn from 'cross-spawn';

export function runNpm(args: string[], options: SpawnSyncOptions): SpawnSyncReturns<unknown> {
  return spawn.sync('npm', args, options);
}
