// What every record says of its run: the command, the commit, the date, the machine and the time.
import { execFileSync, spawnSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';

export const checkout: string = fileURLToPath(new URL('../..', import.meta.url));

export interface Source {
  commit: string;
  /** Whether the files differed from the commit, apart from the docs and the records. */
  dirty: boolean;
}

export interface Machine {
  processor: string;
  cores: number;
  gigabytes: number;
  gpus?: string[];
  system: string;
  node: string;
}

export interface Run extends Source {
  command: string;
  /** When it began, in UTC. */
  date: string;
  seconds: number;
  machine: Machine;
  /** Of an experiment: how many tasks it has, and how many of them came from the cache. */
  tasks?: { all: number; cached: number };
}

/** Ask before the run, since a commit that is made during it is not the one that ran. */
export function currentSource(root: string = checkout): Source {
  const git = (...args: string[]): string =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();
  const changes = git('status', '--porcelain', '--', ':!records', ':!docs', ':!README.md');
  return { commit: git('rev-parse', 'HEAD'), dirty: changes !== '' };
}

/** A rebase leaves the commit that was run out of the history, and so out of every clone. */
export function isInHistory(commit: string, root: string = checkout): boolean {
  return (
    spawnSync('git', ['merge-base', '--is-ancestor', commit, 'HEAD'], { cwd: root }).status === 0
  );
}

function gpuNames(): string[] | undefined {
  const query = ['--query-gpu=name', '--format=csv,noheader'];
  const { status, stdout } = spawnSync('nvidia-smi', query, { encoding: 'utf8' });
  return status === 0 ? stdout.trim().split('\n') : undefined;
}

export function currentMachine(): Machine {
  return {
    processor: cpus()[0]?.model.trim() ?? 'an unknown processor',
    cores: availableParallelism(),
    gigabytes: Math.round(totalmem() / 2 ** 30),
    gpus: gpuNames(),
    system: `${process.platform} ${process.arch}`,
    node: process.versions.node,
  };
}
