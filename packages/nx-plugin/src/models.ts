import { InputError } from '@mathlens/compute/errors';
import { modelName, modelSource, type ModelSource } from '@mathlens/encoder/model';
import type { EncoderEntry } from './schema-parts.ts';
import type { Experiment } from './schema.ts';
import { locatedModel, slugOf, type NamedModel } from './task.ts';

export function sourceOf(entry: EncoderEntry, base: string): ModelSource {
  if (typeof entry === 'string')
    return 'id' in modelSource(entry, base) ? { id: entry } : { folder: entry };
  const { id, revision, folder, untrained } = entry;
  if (untrained) return { untrained };
  return folder ? { folder } : { id: id!, revision };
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
      const source = sourceOf(entry, base);
      const given = typeof entry === 'string' ? undefined : entry.name;
      return { name: given ?? modelName(locatedModel(source, base)), source };
    }),
  );
}
