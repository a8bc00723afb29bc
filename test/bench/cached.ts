import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { inTurns, printTable, type Bench, type Measurement } from './measure.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));

function timed(cwd: string, line: string): Measurement & { hits: number } {
  const [command, ...args] = line.split(' ');
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(command!, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`${line} failed in ${cwd}.\n${stdout}${stderr}`);
  const allCached = /for (\d+) out of \1 tasks|All (\d+) tasks came from the cache/;
  const [, ofNx, ofStart] = allCached.exec(stdout + stderr) ?? [];
  const hits = Number(ofNx ?? ofStart ?? 0);
  return { seconds: (performance.now() - start) / 1000, megabytes: 0, hits };
}

function cached(cwd: string, line: string): Measurement {
  const run = timed(cwd, line);
  if (!run.hits) throw new Error(`Not every task of ${line} came from the cache in ${cwd}.`);
  return run;
}

const runMany = 'npx nx run-many -t report -p starter';
const commands = {
  [runMany]: cached,
  'npm start': cached,
  'npx nx show project operator-trees --json': timed,
};

/** `against` is another checkout, after `npm ci`, which is timed in turns with this one. */
export function benchCached({ rounds }: Bench, against?: string): void {
  const checkouts = against ? [root, against] : [root];
  for (const checkout of checkouts) timed(checkout, runMany);
  const contestants = Object.entries(commands).flatMap(([line, run]) =>
    checkouts.map((checkout) => [`${checkout} ${line}`, () => run(checkout, line)] as const),
  );
  const times = inTurns(rounds, Object.fromEntries(contestants));
  printTable(
    'A fully cached run of starter, and the planning of operator-trees',
    ['Command', 'Seconds', ...(against ? ['In the other checkout'] : [])],
    Object.keys(commands).map((line) => [
      line,
      ...checkouts.map((checkout) => times[`${checkout} ${line}`]!.seconds.toFixed(2)),
    ]),
  );
}
