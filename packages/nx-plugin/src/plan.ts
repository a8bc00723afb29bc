import { basename, resolve } from 'node:path';
import { InputError } from '@mathlens/compute/errors';
import {
  chosenLayers,
  modelName,
  modelSource,
  openCheckpoint,
  type ModelSource,
} from '@mathlens/encoder/model';
import type { Experiment } from './schema.ts';
import { locatedModel, outputs, type Layers, type NamedModel, type Task } from './task.ts';

function sourceOf(entry: Experiment['models'][number], base: string): ModelSource {
  if (typeof entry === 'string')
    return 'id' in modelSource(entry, base) ? { id: entry } : { folder: entry };
  const { id, revision, folder, untrained } = entry;
  if (untrained) return { untrained };
  return folder ? { folder } : { id: id!, revision };
}

export function namedModels({ models }: Pick<Experiment, 'models'>, base: string): NamedModel[] {
  const slugs = new Set<string>();
  return models.map((entry) => {
    const source = sourceOf(entry, base);
    const name =
      (typeof entry === 'string' ? undefined : entry.name) ?? modelName(locatedModel(source, base));
    const slug =
      name
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'model';
    if (slugs.has(slug)) {
      throw new InputError(
        `Two models would both be called ${slug}. Give one of them another name.`,
      );
    }
    slugs.add(slug);
    return { name, slug, source };
  });
}

/** A model that cannot be opened fails later, in its own tasks, and leaves the others alone. */
async function layersOf(source: ModelSource, asked: Layers): Promise<Layers> {
  const checkpoint = await openCheckpoint(source).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
  });
  return checkpoint ? chosenLayers({ name: checkpoint.name, ...checkpoint.config }, asked) : asked;
}

function dataTasks({ data }: Experiment): Task[] {
  const { dataset, formulas = [], macros, train, dev, test, ...filter } = data;
  const paths = [formulas].flat();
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
      outside: dataset ? undefined : { paths: macros ? [...paths, macros] : paths },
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

/** An experiment's tasks, each after those that it depends on. `base` is the experiment's folder. */
export async function planExperiment(experiment: Experiment, base: string): Promise<Task[]> {
  const { title = basename(resolve(base)), description, layers, seeds, probe } = experiment;
  const models = namedModels(experiment, base);
  const perModel = await Promise.all(
    models.map(async (model) =>
      modelTasks(model, await layersOf(locatedModel(model.source, base), layers), experiment),
    ),
  );
  const tasks = [...dataTasks(experiment), ...perModel.flat()];
  const probing = {
    models: models.map(({ name, slug }) => ({ name, slug })),
    layers,
    seeds,
    probe,
  };
  return [
    ...tasks,
    {
      name: 'aggregate',
      stage: 'aggregate',
      description: 'Summarise over seeds, and choose the best layers on dev',
      settings: { title, description, probing },
      dependsOn: tasks.map(({ name }) => name),
      reads: '*.json',
      outputs: [outputs.results],
    },
    {
      name: 'report',
      stage: 'report',
      description: 'Write report.html and the CSV tables',
      settings: {},
      dependsOn: ['aggregate'],
      reads: outputs.results,
      outputs: ['report.html', '*.csv'],
    },
  ];
}
