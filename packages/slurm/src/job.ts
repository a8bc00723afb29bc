// What one Slurm job does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { removeLeftovers } from '@mathlens/core/files';
import { checkOverwrite } from '@mathlens/core/overwriting';
import { digestsOf, writeReceipt } from './receipts.ts';
import { recordStart } from './records.ts';
import { changeStamp } from './stamp.ts';
import type { TaskSource } from './task-status.ts';

async function runTask(
  root: string,
  request: { project: string; target: string; scratch: string },
  { entry, inspectTasks }: TaskSource,
): Promise<number> {
  const { project, target } = request;
  const base = join(root, 'pipelines', project);
  const mend = `Run "mathlens submit ${project}" again.`;
  const upstream = await inspectTasks(root, request);
  const { hash, receipt, work, outputs, inputs = [] } = upstream.pop()!;
  const stale = upstream.find((task) => !task.receipt);
  if (stale) throw new InputError(`${target} needs ${stale.name}, which is out of date. ${mend}`);
  if (receipt) {
    console.error('Its inputs came out as before, so its outputs stand.');
    return 0;
  }

  const handedOn = upstream.flatMap((task) => Object.keys(task.receipt!.files));
  const read = [...inputs, ...handedOn.map((file) => join(root, file))];
  const stamp = await changeStamp(read, join(base, 'out'));
  checkOverwrite(outputs.map((output) => join(root, output)));
  for (const output of outputs) await removeLeftovers(join(root, output));
  await recordStart(base, target, hash!);
  // In a new process, so that no code runs that was loaded before it was hashed.
  const child = spawn(process.execPath, [entry, 'work', base, work], { stdio: 'inherit' });
  const [status, signal] = await once(child, 'exit');
  if (signal) throw new InputError(`${target} was ended by ${signal}. It may need more memory.`);
  if (status !== 0) return status;

  const after = (await inspectTasks(root, request)).pop()!;
  if (after.hash !== hash || (await changeStamp(read, join(base, 'out'))) !== stamp)
    throw new InputError(
      `The source, the data or a model changed while ${target} ran, so its outputs do not count. ${mend}`,
    );
  await writeReceipt(base, target, { hash: hash!, files: await digestsOf(root, after.files!) });
  return 0;
}

/** Runs one task, and leaves a receipt if its inputs stood still. Returns the exit status. */
export async function runJob(
  root: string,
  { project, target }: { project: string; target: string },
  source: TaskSource,
): Promise<number> {
  console.error(`${project}:${target} on ${hostname()}`);
  const scratch = await mkdtemp(join(tmpdir(), 'mathlens-job-'));
  try {
    return await runTask(root, { project, target, scratch }, source);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
