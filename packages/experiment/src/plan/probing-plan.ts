import { isUsersFault } from '@mathlens/core/errors';
import { uncheckedCopies } from '@mathlens/corpus/datasets';
import { chosenLayers, openCheckpoint } from '@mathlens/encoder/model';
import { hasTwin, modelTasks } from './model-plan.ts';
import { modelsInUse } from './models.ts';
import type { Experiment } from '../schema/schema.ts';
import { locatedModel } from './model-location.ts';
import { outputs } from './outputs.ts';
import type { Layers, NamedModel, StageSettings, Task } from './task.ts';

/**
 * Every Nx command plans every experiment, so the hub is not asked about a model that lists its
 * own layers. One that cannot be opened fails later, in its own tasks, and leaves the others alone.
 */
async function layersOf(
  { source, layers }: NamedModel,
  shared: Layers,
  base: string,
): Promise<Layers> {
  if (Array.isArray(layers) && 'id' in source) return [...new Set(layers)].sort((a, b) => a - b);
  const asked = layers ?? shared;
  const checkpoint = await openCheckpoint(locatedModel(source, base)).catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
  });
  return checkpoint ? chosenLayers({ name: checkpoint.name, ...checkpoint.config }, asked) : asked;
}

async function dataTasks(
  data: NonNullable<Experiment['data']>,
  input: Experiment['input'],
): Promise<Task[]> {
  const { dataset, formulas = [], as, macros, train, dev, test, ...filter } = data;
  const paths = [formulas].flat();
  const unchecked = dataset ? await uncheckedCopies(dataset) : macros ? [...paths, macros] : paths;
  const sizes = train && dev && test ? { train, dev, test } : undefined;
  return [
    {
      name: 'sample',
      stage: 'sample',
      description: 'Draw the train, dev and test formulas',
      settings: {
        source: dataset ? { dataset } : { paths, as, macros },
        sampling: { sizes, ...filter },
      },
      dependsOn: [],
      outputs: [outputs.sample],
      dataset,
      external: unchecked.length ? { paths: unchecked } : undefined,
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
  const perModel = await Promise.all(
    models.map(async (model) => modelTasks(model, await layersOf(model, layers, base), experiment)),
  );
  return {
    tasks: [...(await dataTasks(data, input)), ...perModel.flat()],
    summary: {
      models: models.map((model) => {
        const { name, slug, layers } = model;
        return { name, slug, layers, ...(hasTwin(model, experiment) && { twin: true }) };
      }),
      layers,
      seeds,
      probe,
      input,
      ...(experiment.pooling === 'last' && { pooling: experiment.pooling }),
      controls,
      extraControls,
      extraProbes,
      without: without.map(({ name }) => name),
    },
  };
}
