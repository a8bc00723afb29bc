import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { errorCode, errorMessage, InputError } from '@mathlens/core/errors';
import type { LiveJob } from './batches.ts';

export interface QueueEntry {
  /** Such as `41`, or `41_3` in an array. */
  id: string;
  jobName: string;
  state: LiveJob['state'];
}

export class NoSlurm extends InputError {}

/** Slurm's own default. */
export const usualArraySize = 1001;

async function slurm(program: string, args: string[]): Promise<string> {
  // A user's defaults for these two would hide jobs, or spare them.
  const inherited = Object.entries(process.env).filter(([name]) => !/^S(QUEUE|CANCEL)_/.test(name));
  try {
    const options = { env: Object.fromEntries(inherited), maxBuffer: 2 ** 28 };
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    if (errorCode(error) === 'ENOENT')
      throw new NoSlurm(
        `${program} is not on the PATH. Submit from a host of a Slurm cluster, or look at the jobs with --dry-run.`,
      );
    const said = (error as { stderr?: string }).stderr?.trim() || errorMessage(error);
    throw new InputError(`${program} failed: ${said}`);
  }
}

/** The most tasks in an array, from the text of `scontrol show config`. 0 if arrays are off. */
export function arrayLimitIn(config: string): number {
  const size = /^MaxArraySize\s*=\s*(\d+)/m.exec(config)?.[1] ?? usualArraySize;
  const tasks = /^SchedulerParameters\s*=.*\bmax_array_tasks=(\d+)/m.exec(config)?.[1] ?? Infinity;
  return Math.min(Number(size), Number(tasks));
}

export const arrayLimit = async (): Promise<number> =>
  arrayLimitIn(await slurm('scontrol', ['show', 'config']));

/** The user's jobs that have not ended, with an entry for each element of an array. */
export async function readQueue(): Promise<QueueEntry[]> {
  const args = ['--me', '--all', '--array', '--noheader', '--format=%i|%T|%r|%j'];
  const lines = (await slurm('squeue', args)).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [id = '', state, reason, ...name] = line.split('|');
    const doomed = state === 'COMPLETING' || reason === 'DependencyNeverSatisfied';
    const active = state === 'PENDING' ? 'waiting' : 'running';
    return { id, jobName: name.join('|'), state: doomed ? 'doomed' : active };
  });
}

/** Returns the job's id. */
export async function sbatch(args: string[]): Promise<string> {
  const answer = await slurm('sbatch', ['--parsable', ...args]);
  const id = /^(\d+)(;.*)?$/m.exec(answer)?.[1];
  if (!id) throw new InputError(`sbatch named no job. Check its options. It said: ${answer}`);
  return id;
}

export async function cancel(ids: string[]): Promise<void> {
  if (ids.length > 0) await slurm('scancel', ['--quiet', ...ids]);
}
