import { isUsersFault } from '@mathlens/core/errors';
import { chosenLayers, openCheckpoint } from '@mathlens/encoder/model';
import { listTask, planActivations } from './activation-plan.ts';
import { hasTwin, modelTasks } from './model-plan.ts';
import { modelsInUse, nameWithStep } from './models.ts';
import type { Experiment } from '../schema/schema.ts';
import { locatedModel } from './model-location.ts';
import { outputs } from './outputs.ts';
import type { Layers, NamedModel, NotRun, StageSettings, Task } from './task.ts';
import { corpusInputs, namedTestSets, testSetTasks } from './test-sets.ts';

/**
 * Every Nx command plans every experiment, so the hub is not asked about a model that lists its
 * own layers. One that cannot be opened fails later, in its own tasks, and leaves the others alone.
 */
async function scopeOf(
  { source, layers }: NamedModel,
  experiment: Experiment,
  base: string,
): Promise<{ layers: Layers; notRun?: NotRun[] }> {
  const asked = layers ?? experiment.layers;
  if ('activations' in source) return planActivations(source, asked, experiment, base);
  if (Array.isArray(layers) && 'id' in source)
    return { layers: [...new Set(layers)].sort((a, b) => a - b) };
  const checkpoint = await openCheckpoint(locatedModel(source, base)).catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
  });
  if (!checkpoint) return { layers: asked };
  return { layers: chosenLayers({ name: checkpoint.name, ...checkpoint.config }, asked) };
}

async function dataTasks(
  data: NonNullable<Experiment['data']>,
  input: Experiment['input'],
): Promise<Task[]> {
  const { train, dev, test, minTokens, maxTokens, seed } = data;
  const { source, ...inputs } = await corpusInputs(data);
  const sizes = train && dev && test ? { train, dev, test } : undefined;
  return [
    {
      name: 'sample',
      stage: 'sample',
      description: 'Draw the train, dev and test formulas',
      settings: { source, sampling: { sizes, minTokens, maxTokens, seed } },
      dependsOn: [],
      outputs: [outputs.sample],
      ...inputs,
    },
    {
      name: 'parse',
      stage: 'parse',
      description: 'Turn the formulas into operator trees',
      settings: input === 'written' ? { input } : {},
      dependsOn: ['sample'],
      reads: outputs.sample,
      outputs: [outputs.tokens, outputs.renamed, outputs.trees],
    },
  ];
}

export async function planProbing(
  experiment: Experiment,
  base: string,
): Promise<{ tasks: Task[]; summary: StageSettings['aggregate']['probing'] }> {
  const { data, layers, seeds, probe, input, controls, extraControls, extraProbes } = experiment;
  if (!data) return { tasks: [], summary: undefined };
  const { models, without } = modelsInUse(experiment, base);
  const scopes = await Promise.all(models.map((model) => scopeOf(model, experiment, base)));
  const perModel = scopes.map(({ layers, notRun }, at) =>
    modelTasks(models[at]!, layers, { ...experiment, notRun }),
  );
  const listing = models.some(({ source }) => 'activations' in source) ? [listTask(data)] : [];
  const notices = [...new Set(models.flatMap(({ run }) => run?.notices ?? []))];
  return {
    tasks: [
      ...(await dataTasks(data, input)),
      ...(await testSetTasks(experiment)),
      ...listing,
      ...perModel.flat(),
    ],
    summary: {
      models: models.map((model, at) => {
        const { name, slug, layers, step, run } = model;
        const { notRun } = scopes[at]!;
        const twin = hasTwin(model, experiment) && { twin: true as const };
        return { name, slug, layers, notRun, ...twin, ...(run && { step, runSlug: run.slug }) };
      }),
      layers,
      seeds,
      probe,
      input,
      ...(experiment.pooling === 'last' && { pooling: experiment.pooling }),
      controls,
      extraControls,
      extraProbes,
      testSets: namedTestSets(experiment, models),
      without: without.map(nameWithStep),
      ...(notices.length > 0 && { notices }),
    },
  };
}
