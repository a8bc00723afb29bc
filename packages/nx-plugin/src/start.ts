import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { InputError } from '@mathlens/compute/errors';
import type { Progress } from '@mathlens/compute/progress';
import { openCheckpoint } from '@mathlens/encoder/model';
import { readExperiment } from './experiment.ts';
import { namedModels } from './models.ts';

/** Downloads an experiment's hub models. Returns why that failed, if it did. */
export async function fetchModels(
  folder: string,
  progress?: Progress,
): Promise<string | undefined> {
  const models = namedModels(await readExperiment(join(folder, 'experiment.yaml')), folder);
  try {
    for (const { source } of models) {
      if ('id' in source) await (await openCheckpoint(source, progress)).fetch();
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
}

/** Has Nx bring an experiment's report up to date, with its log on stderr. Returns its status. */
export async function runThroughNx(project: string): Promise<number> {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve('nx/package.json');
  const nx = join(dirname(manifest), require(manifest).bin.nx);
  const args = [
    'run-many',
    '-t',
    'report',
    '-p',
    project,
    '--output-style=stream-without-prefixes',
  ];
  const child = spawn(process.execPath, [nx, ...args], { stdio: ['ignore', 2, 2] });
  const [status] = await once(child, 'exit');
  return status ?? 1;
}
