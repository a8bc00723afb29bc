// How long each task of a plan should take. These are first guesses, which a run corrects as it goes.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { openActivations } from '@mathlens/encoder/activations';
import { openCheckpoint } from '@mathlens/encoder/model';
import { forwardSeconds, probingCost, sampleSizes, type ModelShape } from '../plan/estimate.ts';
import { locatedModel } from '../plan/model-location.ts';
import { planExperiment } from '../plan/plan.ts';
import type { ProbedSource, Task } from '../plan/task.ts';
import { readExperimentIn } from '../schema/experiment.ts';
import type { Experiment } from '../schema/schema.ts';
import { trainingSeconds } from './training-time.ts';

export interface ExpectedTask extends Pick<Task, 'name' | 'dependsOn'> {
  /** Tasks of one kind are taken to be off from their guesses by one factor. */
  kind: string;
  /** With the machine to itself. */
  seconds: number;
  /** Whether its progress runs once, and evenly, from nothing to all. */
  steady: boolean;
  /** Whether an earlier run left its outputs, so that it may well come from the cache. */
  hasOutputs: boolean;
}

/** What any task takes to start, read and write. */
export const leastSeconds = 0.5;

/** A file of activations has no blocks to run. A model that cannot be opened fails at once. */
async function shapeOf(given: ProbedSource, base: string): Promise<ModelShape> {
  const source = locatedModel(given, base);
  const nothing = { blocks: 0, width: 0, innerWidth: 0 };
  try {
    if (!('activations' in source)) return (await openCheckpoint(source)).config;
    return { ...nothing, width: (await openActivations(source.activations)).width };
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return nothing;
  }
}

function probeSeconds(probes: number, width: number, experiment: Experiment): number {
  if (width === 0) return 0;
  // A fifth of the work does not depend on the rank.
  const rankShare = 0.2 + (0.8 * Math.min(experiment.probe.rank, width)) / width;
  return probingCost(probes, width, experiment).seconds * rankShare;
}

async function workSeconds(
  task: Task,
  experiment: Experiment,
  shape: (source: ProbedSource) => Promise<ModelShape>,
): Promise<number> {
  const { test, all } = sampleSizes(experiment);
  switch (task.stage) {
    case 'embed': {
      const { model, renamed, layers = 'all' } = task.settings;
      const found = await shape(model.source);
      const blocks = layers === 'all' ? found.blocks : Math.max(...layers);
      return forwardSeconds(renamed ? test : all, { ...found, blocks });
    }
    case 'score':
      return forwardSeconds(test, await shape(task.settings.model.source));
    case 'probe': {
      const { model, seeds } = task.settings;
      return probeSeconds(seeds.length, (await shape(model.source)).width, experiment);
    }
    case 'examine': {
      const { model, needs } = task.settings;
      const found = await shape(model.source);
      const probes = needs.includes('training') ? 1 : 0;
      const formulas = needs.includes('model') ? all : 0;
      return probeSeconds(probes, found.width, experiment) + forwardSeconds(formulas, found);
    }
    case 'train':
      return trainingSeconds(task.settings, experiment.premises?.dataset, shape);
    default:
      return 0;
  }
}

function kindOf({ stage, settings }: Task): string {
  if (stage !== 'train') return stage;
  return 'model' in settings ? `${settings.model} ${settings.goal}` : settings.goal;
}

function isSteady({ stage, settings }: Task): boolean {
  // The reference solver mostly stops long before its last epoch.
  if (stage === 'probe') return settings.probe.solver === 'fast' && settings.layers !== 'all';
  if (stage === 'train') return 'training' in settings || settings.goal === 'vectors';
  return stage === 'embed';
}

/** `out` is where an earlier run's outputs would be. Leave it out if every task will run. */
export function expectedTasks(
  tasks: readonly Task[],
  experiment: Experiment,
  { base, out }: { base: string; out?: string },
): Promise<ExpectedTask[]> {
  const shapes = new Map<string, Promise<ModelShape>>();
  function shape(source: ProbedSource): Promise<ModelShape> {
    const key = JSON.stringify(source);
    if (!shapes.has(key)) shapes.set(key, shapeOf(source, base));
    return shapes.get(key)!;
  }
  return Promise.all(
    tasks.map(async (task) => ({
      name: task.name,
      dependsOn: task.dependsOn,
      kind: kindOf(task),
      seconds: leastSeconds + (await workSeconds(task, experiment, shape)),
      steady: isSteady(task),
      hasOutputs: out !== undefined && task.outputs.every((path) => existsSync(join(out, path))),
    })),
  );
}

/** The tasks of the experiment in `folder`. One that cannot be planned has none: its run says why. */
export async function expectedTasksIn(folder: string): Promise<ExpectedTask[]> {
  try {
    const experiment = await readExperimentIn(folder);
    const tasks = await planExperiment(experiment, folder);
    return await expectedTasks(tasks, experiment, { base: folder, out: join(folder, 'out') });
  } catch (error) {
    if (!isUsersFault(error)) throw error;
    return [];
  }
}
