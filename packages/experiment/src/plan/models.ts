import { InputError } from '@mathlens/core/errors';
import { activationsName } from '@mathlens/encoder/activations';
import { modelName, modelSource, type ModelSource } from '@mathlens/encoder/model';
import type { EncoderEntry } from '../schema/schema-parts.ts';
import type { Experiment } from '../schema/schema.ts';
import { locatedModel } from './model-location.ts';
import { slugOf } from './slugs.ts';
import type { NamedModel } from './task.ts';

const idOrFolder = (name: string, base: string): { id: string } | { folder: string } =>
  'id' in modelSource(name, base) ? { id: name } : { folder: name };

export function sourceOf(entry: EncoderEntry, base: string): ModelSource {
  if (typeof entry === 'string') return idOrFolder(entry, base);
  const { id, revision, folder, untrained, tokenizer, lowercase, markers } = entry;
  return {
    ...(untrained ? { untrained } : folder ? { folder } : { id: id!, revision }),
    ...(tokenizer && { tokenizer: idOrFolder(tokenizer, base) }),
    ...(lowercase !== undefined && { lowercase }),
    ...(markers && { markers }),
  };
}

export function withSlugs<T extends { name: string }>(models: T[]): (T & { slug: string })[] {
  const slugs = new Set<string>();
  return models.map((model) => {
    const slug = slugOf(model.name);
    if (slugs.has(slug)) {
      throw new InputError(
        `Two models would both be called ${slug}. Give one of them another name.`,
      );
    }
    slugs.add(slug);
    return { ...model, slug };
  });
}

/** The encoders that an experiment probes. */
export function namedModels(
  { models = [] }: Pick<Experiment, 'models'>,
  base: string,
): NamedModel[] {
  return withSlugs(
    models.map((entry) => {
      const { name, layers, activations } = typeof entry === 'string' ? {} : entry;
      if (activations)
        return { name: name ?? activationsName(activations), source: { activations }, layers };
      const source = sourceOf(entry, base);
      return { name: name ?? modelName(locatedModel(source, base)), source, layers };
    }),
  );
}

/** Sets apart the models that `MATHLENS_WITHOUT` lists, by name or slug and with commas between. */
export function modelsInUse(
  experiment: Pick<Experiment, 'models'>,
  base: string,
): { models: NamedModel[]; without: NamedModel[] } {
  const listed = (process.env.MATHLENS_WITHOUT ?? '').split(',').filter(Boolean).map(slugOf);
  const all = namedModels(experiment, base);
  const without = all.filter(({ slug }) => listed.includes(slug));
  if (without.length > 0 && without.length === all.length)
    throw new InputError('No model is left to probe once those of MATHLENS_WITHOUT are left out.');
  return { models: all.filter((model) => !without.includes(model)), without };
}
