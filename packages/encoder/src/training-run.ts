// The steps of a training run: the folders that Hugging Face's Trainer saves, or a hub's revisions.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';

export interface SavedStep {
  step: number;
  /** The name of its folder. */
  name: string;
  /** What it lacks, if the Trainer is still writing it or was stopped while it did. */
  lacks?: string;
}

const checkpointName = /^checkpoint-(\d+)$/;
const configFile = /^(adapter_)?config\.json$/;
const weightsFile = /^(adapter_|pytorch_)?model\.(safetensors|bin)(\.index\.json)?$/;
/** The Trainer writes this last. */
const stateFile = 'trainer_state.json';

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** What a folder lacks to be a model or an adapter. */
export function lackOfModel(folder: string): string | undefined {
  const files = readdirSync(folder);
  if (!files.some((file) => configFile.test(file))) return 'config.json';
  return files.some((file) => weightsFile.test(file)) ? undefined : 'weights';
}

/** The `checkpoint-N` in a folder, from the first step on. */
export function savedSteps(run: string): SavedStep[] {
  const steps = (isFolder(run) ? readdirSync(run) : [])
    .filter((name) => checkpointName.test(name) && isFolder(join(run, name)))
    .map((name) => ({ step: Number(checkpointName.exec(name)![1]), name }))
    .sort((a, b) => a.step - b.step);
  const hasState = ({ name }: SavedStep): boolean => existsSync(join(run, name, stateFile));
  // Other training loops write no state, and people clear it out of old checkpoints.
  const lastWithState = steps.findLastIndex(hasState);
  return steps.map((saved, at) => {
    const unfinished = lastWithState >= 0 && at > lastWithState;
    const lacks = lackOfModel(join(run, saved.name)) ?? (unfinished ? stateFile : undefined);
    return lacks ? { ...saved, lacks } : saved;
  });
}

export const halfWritten = (run: string, { name, lacks }: SavedStep): string =>
  `${name} of ${basename(resolve(run))} has no ${lacks}, so it is not fully written`;

/** Those of `savedSteps` that are whole. There is at least one. */
export function finishedSteps(run: string): SavedStep[] {
  const saved = savedSteps(run);
  const finished = saved.filter(({ lacks }) => !lacks);
  if (finished.length > 0) return finished;
  throw new InputError(
    saved[0]
      ? `${halfWritten(run, saved[0])}, and the run has no other that is. Wait until one is saved.`
      : `${run} holds no checkpoint-N, so it has no steps. Name the Trainer's output_dir.`,
  );
}

/** The folder of the run, if this is one of its checkpoints. */
export function runOf(checkpoint: string): string | undefined {
  const folder = resolve(checkpoint);
  return checkpointName.test(basename(folder)) ? dirname(folder) : undefined;
}

/** As in `step1000`, `stage1-step1000-tokens5B`, `seed_0-step_20k` or `epoch-3`, but not a commit. */
function numberIn(revision: string): number {
  const [, step, thousands] = /(?:step|checkpoint|ckpt|iter)s?[-_]?(\d+)(k?)/i.exec(revision) ?? [];
  if (step) return Number(step) * (thousands ? 1000 : 1);
  const isCommit = /^(?=.*[a-f])[0-9a-f]{7,}$/.test(revision);
  return isCommit ? NaN : Number(/^\D*(\d+)\D*$/.exec(revision)?.[1]);
}

/** The number in each revision's name. Unless each has one of its own, their places from 1 on. */
export function stepsOfRevisions(revisions: readonly string[]): number[] {
  const numbers = revisions.map(numberIn);
  const usable = numbers.every(Number.isSafeInteger) && new Set(numbers).size === numbers.length;
  return usable ? numbers : revisions.map((_, place) => place + 1);
}
