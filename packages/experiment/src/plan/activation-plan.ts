// What a plan needs for a file of activations, which stands in for a model that mathlens cannot run.
import { resolve } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { macrosFiles } from '@mathlens/corpus/formats';
import { openActivations } from '@mathlens/encoder/activations';
import { chosenLayers } from '@mathlens/encoder/model';
import type { Experiment } from '../schema/schema.ts';
import { outputs } from './outputs.ts';
import { chosenStudies, type NamedStudy } from './studies.ts';
import type { ActivationSource, Layers, NotRun, StudyChoice, Task } from './task.ts';

export function listTask({
  formulas = [],
  as,
  fields,
  macros,
}: NonNullable<Experiment['data']>): Task {
  const paths = [formulas].flat();
  return {
    name: 'list',
    stage: 'list',
    description: 'List the tokens of every formula, which name the rows of activations',
    settings: { paths, as, fields, macros },
    dependsOn: [],
    outputs: [outputs.listing],
    external: { paths: [...paths, ...macrosFiles(macros)] },
  };
}

/** The parts in which the task `embed` of a file differs from that of a model. */
export function lookUpTask(
  slug: string,
  { activations }: ActivationSource,
): Pick<Task, 'description' | 'dependsOn' | 'reads' | 'external'> {
  return {
    description: `Store the sample's rows of ${slug}`,
    dependsOn: ['parse', 'list'],
    reads: '{trees,listing}.json',
    external: { paths: [activations] },
  };
}

function lackOf({ task }: NamedStudy, layers: readonly number[]): NotRun['needs'] | undefined {
  if (!task) return undefined;
  const { needs = [] } = task;
  if ('onTwin' in task || needs.includes('renamed') || needs.includes('model')) return 'the model';
  return needs.includes('embeddingLayer') && !layers.includes(0) ? 'layer 0' : undefined;
}

/** The chosen studies that a file with these layers cannot have. */
export function studiesNotRun(choice: StudyChoice, layers: readonly number[]): NotRun[] {
  return chosenStudies(choice)
    .toSorted((a, b) => a.order - b.order)
    .flatMap((study) => {
      const needs = lackOf(study, layers);
      return needs ? [{ name: study.name, needs }] : [];
    });
}

/** A file that cannot be opened fails later, in its own tasks, and leaves the other models alone. */
export async function planActivations(
  { activations }: ActivationSource,
  asked: Layers,
  choice: StudyChoice,
  base: string,
): Promise<{ layers: Layers; notRun: NotRun[] }> {
  const file = await openActivations(resolve(base, activations)).catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
  });
  if (!file) return { layers: asked, notRun: studiesNotRun(choice, []) };
  return { layers: chosenLayers(file, asked), notRun: studiesNotRun(choice, file.layers) };
}
