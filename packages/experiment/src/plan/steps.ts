// A training run is one entry of `models`. It is planned as a model for each of its steps.
import { join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import {
  finishedSteps,
  halfWritten,
  lackOfModel,
  savedSteps,
  stepsOfRevisions,
  type ModelSource,
} from '@mathlens/encoder/model';
import { stepSlug } from './slugs.ts';
import type { NamedModel } from './task.ts';

/** The keys of an entry that choose its steps. */
export interface StepChoice {
  steps?: 'all' | number[];
  revisions?: string[] | Record<string, string>;
}

interface Steps {
  sources: [step: number, source: ModelSource][];
  /** What the twin is made from. It names no checkpoint of a folder, since those come and go. */
  whole: ModelSource;
  notices?: string[];
}

function hubSteps(source: ModelSource, revisions: NonNullable<StepChoice['revisions']>): Steps {
  const names = Object.values(revisions);
  const steps = Array.isArray(revisions)
    ? stepsOfRevisions(revisions)
    : Object.keys(revisions).map(Number);
  const sources: Steps['sources'] = names.map((revision, at) => [
    steps[at]!,
    { ...source, revision },
  ]);
  return { sources, whole: sources[0]![1] };
}

function folderSteps(
  source: ModelSource & { folder: string },
  asked: StepChoice['steps'],
  base: string,
): Steps | undefined {
  const run = resolve(base, source.folder);
  const saved = savedSteps(run);
  // A folder that also holds a final model is that model, unless its steps are asked for.
  if (!asked && (saved.length === 0 || !lackOfModel(run))) return undefined;
  const finished = finishedSteps(run);
  const listed = Array.isArray(asked) ? asked : undefined;
  const absent = listed?.find((step) => !finished.some((one) => one.step === step));
  if (absent !== undefined) {
    const begun = saved.find(({ step }) => step === absent);
    const fault = begun ? halfWritten(run, begun) : `${run} has no checkpoint-${absent}`;
    throw new InputError(`${fault}. Its steps are ${finished.map(({ step }) => step).join(', ')}.`);
  }
  return {
    sources: finished
      .filter(({ step }) => listed?.includes(step) ?? true)
      .map(({ step, name }) => [step, { ...source, folder: join(source.folder, name) }]),
    whole: { ...source, lastCheckpoint: true },
    notices: saved
      .filter(({ lacks }) => lacks && !listed)
      .map((begun) => `${halfWritten(run, begun)}, and was left out.`),
  };
}

/** The model's steps from the first on, or else the model itself. */
export function withSteps(model: NamedModel, choice: StepChoice, base: string): NamedModel[] {
  const { slug, source } = model;
  const found =
    'folder' in source
      ? folderSteps(source, choice.steps, base)
      : 'id' in source && choice.revisions && hubSteps(source, choice.revisions);
  if (!found) return [model];
  const run = { slug, source: found.whole, notices: found.notices ?? [] };
  return found.sources
    .toSorted(([a], [b]) => a - b)
    .map(([step, source]) => ({ ...model, slug: stepSlug(slug, step), source, step, run }));
}

/** A list for each entry of `models`, which holds the entry's steps or else the one model. */
export function byEntry<T extends { name: string }>(models: readonly T[]): T[][] {
  const names = [...new Set(models.map(({ name }) => name))];
  return names.map((name) => models.filter((model) => model.name === name));
}
