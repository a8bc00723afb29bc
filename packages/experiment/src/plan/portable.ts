import { modelsInUse, sourceOf } from './models.ts';
import type { Experiment } from '../schema/schema.ts';
import { movedModel } from './model-location.ts';
import type { ProbedSource } from './task.ts';

/** An experiment file whose probed models are all mappings. */
export type PortableExperiment = Record<string, unknown> & {
  models?: object[];
  premises?: Record<string, unknown> & { models: (string | { model: string; encoder?: object })[] };
};

/** Results are shared, so this placeholder replaces each of the user's paths. */
const somewhere = './PATH';

function entryOf(source: ProbedSource): object {
  if ('activations' in source) return { activations: somewhere };
  const { tokenizer, ...rest } = movedModel(source, () => somewhere);
  return { ...rest, tokenizer: tokenizer && ('id' in tokenizer ? tokenizer.id : tokenizer.folder) };
}

/** The experiment with its defaults spelt out and without its paths, as results record it. */
export function portableExperiment(experiment: Experiment, base: string): PortableExperiment {
  const { version, title, description, engine, data, premises, ...probing } = experiment;
  return {
    version,
    title,
    description,
    engine,
    ...(data && {
      data: { ...data, formulas: data.formulas && somewhere, macros: data.macros && somewhere },
      ...probing,
      models: modelsInUse(experiment, base).models.map(({ name, source, layers }) => ({
        name,
        ...entryOf(source),
        layers,
      })),
    }),
    premises: premises && {
      ...premises,
      library: premises.library && somewhere,
      models: premises.models.map((entry) =>
        typeof entry === 'string'
          ? entry
          : {
              ...entry,
              encoder: entry.encoder ? entryOf(sourceOf(entry.encoder, base)) : undefined,
            },
      ),
    },
  };
}
