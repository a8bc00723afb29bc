import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import { readExperimentIn } from '@mathlens/experiment/file';
import { planExperiment } from '@mathlens/experiment/plan';
import { codeOf } from '../../nx-plugin/src/stage-code.ts';
import { movedModel } from '@mathlens/experiment/task';
import { recordStart } from './records.ts';
import { digestsOf, writeReceipt } from './receipts.ts';
import { changeStamp } from './stamp.ts';
import { clusterEntry, surveyTasks } from '../../nx-plugin/src/cluster/surveyed.ts';

/** What a task reads that Nx does not list: the user's data and models, and borrowed code. */
async function unlistedPaths(base: string, name: string): Promise<string[]> {
  const planned = await planExperiment(await readExperimentIn(base), base);
  const task = planned.find((task) => task.name === name);
  const outside = task?.external;
  const paths = outside && 'paths' in outside ? [...outside.paths] : [];
  if (outside && 'model' in outside) movedModel(outside.model, (path) => (paths.push(path), path));
  const borrowed = task && codeOf(task).borrowed;
  if (borrowed) paths.push(fileURLToPath(new URL(`../../../${borrowed}`, import.meta.url)));
  return paths.map((path) => resolve(base, path));
}

async function runTask(
  root: string,
  request: { project: string; target: string; scratch: string },
): Promise<number> {
  const { project, target } = request;
  const base = join(root, 'pipelines', project);
  const mend = `Run "mathlens submit ${project}" again.`;
  const upstream = await surveyTasks(root, request);
  const { hash, receipt, work, outputs, sources = [] } = upstream.pop()!;
  const stale = upstream.find((task) => !task.receipt);
  if (stale) throw new InputError(`${target} needs ${stale.name}, which is out of date. ${mend}`);
  if (receipt) {
    console.error('Its inputs came out as before, so its outputs stand.');
    return 0;
  }

  const files = [...sources, ...upstream.flatMap((task) => Object.keys(task.receipt!.files))];
  const read = [...files.map((file) => join(root, file)), ...(await unlistedPaths(base, target))];
  const stamp = await changeStamp(read);
  await recordStart(base, target, hash!);
  // In a new process, so that no code runs that was loaded before it was hashed.
  const child = spawn(process.execPath, [clusterEntry, 'work', base, work], { stdio: 'inherit' });
  const [status, signal] = await once(child, 'exit');
  if (signal) throw new InputError(`${target} was ended by ${signal}. It may need more memory.`);
  if (status !== 0) return status;

  const made = await digestsOf(root, outputs);
  const after = (await surveyTasks(root, request)).pop()!;
  if (after.hash !== hash || (await changeStamp(read)) !== stamp)
    throw new InputError(
      `The source, the data or a model changed while ${target} ran, so its outputs do not count. ${mend}`,
    );
  await writeReceipt(base, target, { hash: hash!, files: made });
  return 0;
}

/** Runs one task, and leaves a receipt if its inputs stood still. Returns the exit status. */
export async function runJob(root: string, project: string, target: string): Promise<number> {
  console.error(`${project}:${target} on ${hostname()}`);
  const scratch = await mkdtemp(join(tmpdir(), 'mathlens-job-'));
  try {
    return await runTask(root, { project, target, scratch });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
