// A slug is the form of a name that is safe in the names of targets and folders.
import type { Topic } from '@mathlens/premises/names';

export function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'model'
  );
}

// `slugOf` never writes an underscore, so these cannot clash with the slug of another model.
export const twinSlug = (slug: string): string => `${slug}_untrained`;
export const stepSlug = (slug: string, step: number): string => `${slug}_step-${step}`;
export const renamedSlug = (slug: string): string => `${slug}_renamed`;

export function stepOfSlug(slug: string): number | undefined {
  const [, step] = /_step-(\d+)$/.exec(slug) ?? [];
  return step === undefined ? undefined : Number(step);
}

/** The name of a study's file, and by default of its task: `controlTask` is in control-task.ts. */
export const studySlug = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** The task that scores a model at its best layer, and runs the controls that share it. */
export const controlsTask = 'controls';

/** What follows the underscore in the name of the task that scores a model on a further test set. */
export const scoringName = (testSet: string): string => `on-${testSet}`;

/** The negatives of the transfer between topics, as in Ferreira and Freitas (2021). */
export const transferSetting = 'random-1';
export const transferRun = (topic: Topic): string => `from-${slugOf(topic)}`;
