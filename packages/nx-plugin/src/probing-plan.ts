import { isUsersFault } from '@mathlens/compute/errors';
import { uncheckedCopies } from '@mathlens/corpus/datasets';
import { chosenLayers, openCheckpoint, type ModelSource } from '@mathlens/encoder/model';
import { namedModels } from './models.ts';
import type { Experiment } from './schema.ts';
import {
  locatedModel,
  outputs,
  type Layers,
  type NamedModel,
  type StageSettings,
  type Task,
} from './task.ts';

/** A model that cannot be opened fails later, in its own tasks, and leaves the others alone. */
async function layersOf(source: ModelSource, asked: Layers): Promise<Layers> {
  const checkpoint = await openCheckpoint(source).catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
  });
  return checkpoint ? chosenLayers({ name: checkpoint.name, ...checkpoint.config }, asked) : asked;
}

async function dataTasks(data: NonNullable<Experiment['data']>): Promise<Task[]> {
  const { dataset, formulas = [], macros, train, dev, test, ...filter } = data;
  const paths = [formulas].flat();
  const unchecked = dataset ? await uncheckedCopies(dataset) : macros ? [...paths, macros] : paths;
  const sizes = train && dev && test ? { train, dev, test } : undefined;
  return [
    {
      name: 'sample',
      stage: 'sample',
      description: 'Draw the train, dev and test formulas',
      settings: {
        source: dataset ? { dataset } : { paths, macros },
        sampling: { sizes, ...filter },
      },
      dependsOn: [],
      outputs: [outputs.sample],
      outside: unchecked.length ? { paths: unchecked } : undefined,
    },
    {
      name: 'parse',
      stage: 'parse',
      description: 'Turn the formulas into operator trees',
      settings: {},
      dependsOn: ['sample'],
      reads: outputs.sample,
      outputs: [outputs.tokens, outputs.trees],
    },
  ];
}

function modelTasks(
  { slug, source }: NamedModel,
  layers: Layers,
  { seeds, probe }: Experiment,
): Task[] {
  const model = { slug, source };
  const embed: Task = {
    name: `embed-${slug}`,
    stage: 'embed',
    description: `Store the token vectors of every layer of ${slug}`,
    settings: { model },
    dependsOn: ['parse'],
    // Not the trees: other heads over the same tokens need no new vectors.
    reads: outputs.tokens,
    outputs: [outputs.embeddings(slug)],
    outside: { model: source },
  };
  const probes = (layers === 'all' ? (['*'] as const) : layers).map((layer): Task => ({
    name: layer === '*' ? `probe-${slug}` : `probe-${slug}-layer-${layer}`,
    stage: 'probe',
    description: `Train a probe for each seed on ${layer === '*' ? 'every layer' : `layer ${layer}`} of ${slug}`,
    settings: { model, layers: layer === '*' ? 'all' : [layer], seeds, probe },
    dependsOn: ['parse', embed.name],
    reads: '*.json',
    outputs: [outputs.runs(slug, layer), outputs.probes(slug, layer)],
  }));
  return [embed, ...probes];
}

export async function planProbing(
  experiment: Experiment,
  base: string,
): Promise<{ tasks: Task[]; summary: StageSettings['aggregate']['probing'] }> {
  const { data, layers, seeds, probe } = experiment;
  if (!data) return { tasks: [], summary: undefined };
  const models = namedModels(experiment, base);
  const perModel = await Promise.all(
    models.map(async (model) =>
      modelTasks(model, await layersOf(locatedModel(model.source, base), layers), experiment),
    ),
  );
  return {
    tasks: [...(await dataTasks(data)), ...perModel.flat()],
    summary: { models: models.map(({ name, slug }) => ({ name, slug })), layers, seeds, probe },
  };
}
