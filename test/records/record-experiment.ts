// Records an experiment of pipelines/ in records/NAME.json: npm run record -- NAME [--without MODELS]
// It goes through `mathlens start`, so the results are those of the commit that the record names.
// A finished run comes from the cache.
import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { readResults } from '@mathlens/report/results';
import { cacheDir } from '@nx/devkit';
import { runCommand } from './command.ts';
import { recordedResults } from './experiment-record.ts';
import { lastNxRun, timingOf } from './nx-run.ts';
import { checkout, currentMachine, currentSource } from './provenance.ts';
import { writeRecord } from './record.ts';

await runCommand(async () => {
  const [given, ...flags] = process.argv.slice(2);
  if (!given || given.startsWith('-'))
    throw new InputError('Name a folder under pipelines/: npm run record -- NAME');
  const name = basename(given);
  const args = ['start', name, ...flags];
  const source = currentSource();
  const earlier = await lastNxRun(cacheDir);
  const { status } = spawnSync(process.execPath, ['packages/cli/bin/mathlens.js', ...args], {
    cwd: checkout,
    stdio: 'inherit',
  });
  const latest = await lastNxRun(cacheDir);
  if (status !== 0 || !latest || latest.run.startTime === earlier?.run.startTime)
    throw new InputError(`${name} did not run to its end, so it was not recorded.`);
  const results = await readResults(join(checkout, 'pipelines', name, 'out', 'results.json'));
  const command = ['npx mathlens', ...args].join(' ');
  await writeRecord(checkout, name, {
    run: { command, ...source, ...timingOf(latest, earlier), machine: currentMachine() },
    results: recordedResults(results),
  });
  console.error(`Recorded in records/${name}.json. "npm run docs" puts it into the docs.`);
});
