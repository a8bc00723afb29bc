import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { inTurns, printTable, type Bench, type Measurement } from './measure.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));

function timed(command: string, ...args: string[]): { seconds: number; log: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: root, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed.\n${stdout}${stderr}`);
  return { seconds: (performance.now() - start) / 1000, log: stdout + stderr };
}

function cached(command: string, ...args: string[]): Measurement {
  const run = timed(command, ...args);
  if (!/for (\d+) out of \1 tasks/.test(run.log))
    throw new Error(`Not every task came from the cache.\n${run.log}`);
  return { seconds: run.seconds, megabytes: 0 };
}

export function benchCached({ rounds }: Bench): void {
  const runMany = ['nx', 'run-many', '-t', 'report', '-p', 'starter'];
  timed('npx', ...runMany);
  const times = inTurns(rounds, {
    [`npx ${runMany.join(' ')}`]: () => cached('npx', ...runMany),
    'npm start': () => cached('npm', 'start'),
  });
  printTable(
    'A fully cached run of starter',
    ['Command', 'Seconds'],
    Object.entries(times).map(([command, { seconds }]) => [command, seconds.toFixed(1)]),
  );
}
