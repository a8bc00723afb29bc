// Times the first `npm start`: the model is downloaded, and every other cache is empty.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stderrProgress } from '@mathlens/core/progress';
import { fetchModels } from '@mathlens/experiment/preparation';
import { checkout as root } from '../records/provenance.ts';
import { inTurns, printTable, times, type Bench, type Measurement } from './measure.ts';

function firstStart(checkout: string, folder: string): Measurement {
  const scratch = mkdtempSync(join(folder, 'start-'));
  const env = {
    ...process.env,
    NX_CACHE_DIRECTORY: join(scratch, 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(scratch, 'workspace-data'),
    MATHLENS_CACHE: join(scratch, 'store'),
    // tsx keeps its compiled files there.
    TMPDIR: scratch,
  };
  rmSync(join(checkout, '.nx/workspace-data/mathlens-sources.json'), { force: true });
  const options = { cwd: checkout, env, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync('npm', ['start'], options);
  const seconds = (performance.now() - start) / 1000;
  rmSync(scratch, { recursive: true });
  // Without its model, the command would succeed with a much smaller experiment.
  if (status !== 0 || !/^Report: .*starter/m.test(stdout))
    throw new Error(`npm start did not finish the starter in ${checkout}.\n${stdout}${stderr}`);
  console.error(`The first npm start in ${checkout}: ${seconds.toFixed(0)} s`);
  return { seconds, megabytes: 0 };
}

/** `against` is another checkout, after `npm ci`, which is timed in turns with this one. */
export async function benchStart({ folder, rounds }: Bench, against?: string): Promise<void> {
  const obstacle = await fetchModels(join(root, 'pipelines/starter'), stderrProgress());
  if (obstacle) throw new Error(`The starter's model could not be fetched: ${obstacle}`);
  const { ours, other } = inTurns(rounds, {
    ours: () => firstStart(root, folder),
    ...(against && { other: () => firstStart(resolve(against), folder) }),
  } as Record<string, () => Measurement>);
  const { seconds } = ours!;
  printTable(
    'The first npm start, with the model downloaded',
    ['Checkout', 'Seconds', 'Against this one'],
    [
      ['This one', seconds.toFixed(0), ''],
      ...(other ? [['The other', other.seconds.toFixed(0), times(other.seconds, seconds)]] : []),
    ],
  );
}
