// What Nx hashes of a task, besides its options.
import { devNull } from 'node:os';
import { relative } from 'node:path';
import { datasetFolder } from '@mathlens/corpus/datasets';
import { isCachedAdapter, isCommit } from '@mathlens/encoder/model';
import type { ExternalInput, Task } from '@mathlens/experiment/task';
import type { TargetConfiguration } from '@nx/devkit';
import { buildDigest } from './installation.ts';
import { packagesFolder, type StageSource } from './stage-source.ts';

export type Inputs = NonNullable<TargetConfiguration['inputs']>;

export const pathFrom = (workspaceRoot: string, path: string): string =>
  relative(workspaceRoot, path).replaceAll('\\', '/');

/** Whether the task's settings already say all about it. */
function isPinned(input: ExternalInput): boolean {
  if ('engine' in input) return input.engine === 'onnx-cpu';
  if (!('model' in input) || input.model.tokenizer || input.model.base) return false;
  const { model } = input;
  if (!('id' in model)) return 'untrained' in model;
  const { id, revision = '' } = model;
  // An adapter's commit does not pin its base.
  return isCommit(revision) && !isCachedAdapter(id, revision);
}

/**
 * An argument of entry/fingerprint.js for each thing that can change out of Nx's sight: a user's
 * files, a hub's branch and a GPU engine's native files. They are encoded, so that no path or id
 * of the user's reaches a shell.
 */
export function fingerprintArguments({ external, engine }: Task, experiment: string): string[] {
  return [...(external ? [external] : []), ...(engine ? [{ engine }] : [])]
    .filter((input) => !isPinned(input))
    .map((input) => Buffer.from(JSON.stringify([experiment, input])).toString('base64url'));
}

/**
 * Nx hashes a command's stderr too, where a warning of Node's holds a process id, and it ignores
 * the exit status. So stderr is dropped, and a failure prints what matches no cache entry. The task
 * then runs, takes the fingerprint itself, and reports the cause.
 */
function runtimeCommand(argument: string, workspaceRoot: string): string {
  const script = `${pathFrom(workspaceRoot, packagesFolder)}/nx-plugin/entry/fingerprint.js`;
  return `node ${script} ${argument} 2>${devNull} || node -p "crypto.randomUUID()"`;
}

export function inputsOf(
  task: Task,
  { libraries }: StageSource,
  { workspaceRoot, experiment }: { workspaceRoot: string; experiment: string },
): Inputs {
  // Without this list, Nx would count every installed library.
  const inputs: Inputs = [{ externalDependencies: libraries }];
  if (task.reads) inputs.push({ dependentTasksOutputFiles: `**/${task.reads}` });
  const { dataset } = task;
  // A manifest holds the checksums of data that lies elsewhere.
  if (dataset && !buildDigest)
    inputs.push(`{workspaceRoot}/${pathFrom(workspaceRoot, datasetFolder(dataset))}/*`);
  for (const argument of fingerprintArguments(task, experiment))
    inputs.push({ runtime: runtimeCommand(argument, workspaceRoot) });
  return inputs;
}
