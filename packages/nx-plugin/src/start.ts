import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { openCheckpoint } from '@mathlens/encoder/model';
import { tasksAtOnce, thisMachine } from '@mathlens/experiment/cores';
import { estimateProbing, estimateText } from '@mathlens/experiment/estimate';
import { readExperimentIn } from '@mathlens/experiment/file';
import { namedModels } from '@mathlens/experiment/models';
import { slugOf } from '@mathlens/experiment/task';

/** Downloads an experiment's hub models. Returns why that failed, if it did. */
export async function fetchModels(
  folder: string,
  progress?: Progress,
): Promise<string | undefined> {
  const models = namedModels(await readExperimentIn(folder), folder);
  try {
    for (const { source } of models) {
      if ('id' in source) await (await openCheckpoint(source, progress)).fetch();
    }
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return errorMessage(error);
  }
}

/** Checks an experiment, and has this process and those that it starts leave some of its models out. */
export async function leaveOut(folder: string, names: readonly string[]): Promise<void> {
  const models = namedModels(await readExperimentIn(folder), folder);
  const unknown = names.find((name) => !models.some(({ slug }) => slug === slugOf(name)));
  if (unknown !== undefined) {
    const known = models.map(({ name }) => name).join(', ') || 'none';
    throw new InputError(`${basename(folder)} probes no model ${unknown}. Its models: ${known}.`);
  }
  if (names.length > 0) process.env.MATHLENS_WITHOUT = names.map(slugOf).join(',');
}

/** The disk and the work that an experiment's probing needs. */
export async function describeCost(folder: string): Promise<string> {
  const experiment = await readExperimentIn(folder);
  if (!experiment.data) return `${basename(folder)} probes no model, and needs little disk.`;
  return estimateText(basename(folder), await estimateProbing(experiment, folder));
}

/** Has Nx bring an experiment's report up to date, with its log on stderr. Returns its status. */
export async function runThroughNx(project: string): Promise<number> {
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
  const env = { ...defaults, ...process.env };
  const child = spawn(process.execPath, [nx, ...args], { stdio: ['ignore', 2, 2], env });
  const [status] = await once(child, 'exit');
  return status ?? 1;
}
