// The time of an experiment's run, from the account that Nx keeps of its last command.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '@mathlens/core/stored';
import type { Run } from './provenance.ts';

export interface NxRun {
  run: { startTime: string; endTime: string };
  tasks: { hash: string; projectName: string; cacheStatus: string }[];
}

export async function lastNxRun(cacheFolder: string): Promise<NxRun | undefined> {
  const path = join(cacheFolder, 'run.json');
  return existsSync(path) ? ((await readJson(path)) as NxRun) : undefined;
}

/** Each task that does work is a project `EXPERIMENT/TASK`. The others only depend on these. */
const workOf = ({ tasks }: NxRun): NxRun['tasks'] =>
  tasks.filter(({ projectName }) => projectName.includes('/'));

const isCached = ({ cacheStatus }: NxRun['tasks'][number]): boolean => cacheStatus !== 'cache-miss';

/**
 * If `latest` only restored what `earlier` had made, the time is that of `earlier`. Equal hashes
 * show that the two had the same code, settings and data.
 */
export function timingOf(latest: NxRun, earlier?: NxRun): Pick<Run, 'date' | 'seconds' | 'tasks'> {
  const known = new Set(earlier?.tasks.map(({ hash }) => hash));
  const restored = workOf(latest).every((task) => isCached(task) && known.has(task.hash));
  const timed =
    earlier && restored && workOf(earlier).length === workOf(latest).length ? earlier : latest;
  const { startTime, endTime } = timed.run;
  return {
    date: startTime,
    seconds: (Date.parse(endTime) - Date.parse(startTime)) / 1000,
    tasks: { all: workOf(timed).length, cached: workOf(timed).filter(isCached).length },
  };
}
