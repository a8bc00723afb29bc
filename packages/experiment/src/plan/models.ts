import { InputError } from '@mathlens/core/errors';
import { activationsName } from '@mathlens/encoder/activations';
import { modelName, modelSource, type ModelSource } from '@mathlens/encoder/model';
import { nameWithStep } from '@mathlens/report/steps';
import type { EncoderEntry } from '../schema/schema-parts.ts';
import type { Experiment } from '../schema/schema.ts';
import { locatedModel } from './model-location.ts';
import { slugOf } from './slugs.ts';
import { byEntry, withSteps } from './steps.ts';
import type { NamedModel } from './task.ts';

export { nameWithStep };

const idOrFolder = (name: string, base: string): { id: string } | { folder: string } =>
  'id' in modelSource(name, base) ? { id: name } : { folder: name };

export function sourceOf(entry: EncoderEntry, base: string): ModelSource {
  if (typeof entry === 'string') return idOrFolder(entry, base);
  const { id, revision, folder, untrained, tokenizer, lowercase, markers, arithmetic } = entry;
  return {
    ...(untrained ? { untrained } : folder ? { folder } : { id: id!, revision }),
    ...(tokenizer && { tokenizer: idOrFolder(tokenizer, base) }),
    ...(entry.base && {
      base: typeof entry.base === 'string' ? idOrFolder(entry.base, base) : entry.base,
    }),
    ...(lowercase !== undefined && { lowercase }),
    ...(markers && { markers }),
    ...(arithmetic && { arithmetic }),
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

function namedEntries(models: EncoderEntry[], base: string): NamedModel[] {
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

/** The encoders that an experiment probes. Each step of a training run is one. */
export function namedModels(
  { models = [] }: Pick<Experiment, 'models'>,
  base: string,
): NamedModel[] {
  return namedEntries(models, base).flatMap((model, at) => {
    const entry = models[at]!;
    return withSteps(model, typeof entry === 'string' ? {} : entry, base);
  });
}

/** A step answers to its run's name, and to its own, such as `my-run-step-500`. */
export const isCalled = ({ slug, run }: NamedModel, name: string): boolean =>
  [slugOf(slug), run?.slug].includes(slugOf(name));

/** Sets apart the models that `MATHLENS_WITHOUT` lists, by name or slug and with commas between. */
export function modelsInUse(
  experiment: Pick<Experiment, 'models'>,
  base: string,
): { models: NamedModel[]; without: NamedModel[] } {
  const listed = (process.env.MATHLENS_WITHOUT ?? '').split(',').filter(Boolean);
  const all = namedModels(experiment, base);
  const without = all.filter((model) => listed.some((name) => isCalled(model, name)));
  if (without.length > 0 && without.length === all.length)
    throw new InputError('No model is left to probe once those of MATHLENS_WITHOUT are left out.');
  const models = byEntry(all.filter((model) => !without.includes(model))).flatMap((steps) =>
    steps.map((model): NamedModel =>
      model === steps.at(-1) ? model : { ...model, sharesTwin: true },
    ),
  );
  // A run that is left out whole is named once.
  const absent = byEntry(without).flatMap((steps) => {
    const { name, run } = steps[0]!;
    const isWhole = run && !models.some((model) => model.name === name);
    return isWhole ? [{ name, slug: run.slug, source: run.source }] : steps;
  });
  return { models, without: absent };
}
