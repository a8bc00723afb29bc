// Turns the flags of `probe` into the `models` of an experiment.
import { InputError } from '@mathlens/core/errors';
import type { ExperimentInput } from '@mathlens/experiment';
import { sourceOf, type ModelOptions } from './model.ts';

export interface ProbedOptions extends Omit<ModelOptions, 'model' | 'revision'> {
  model?: string[];
  revision?: string[];
  steps?: 'all' | number[];
}

export async function probedModels(
  options: ProbedOptions,
): Promise<NonNullable<ExperimentInput['models']>> {
  const { lackOfModel, modelName, savedSteps } = await import('@mathlens/encoder/model');
  const { slugOf } = await import('@mathlens/experiment/task');
  const { base, tokenizer, steps } = options;
  const [given, revisions] = [[...new Set(options.model)], [...new Set(options.revision)]];
  if (given.length > 1 && revisions.length > 0) {
    throw new InputError(
      '--revision goes with one --model. For several with their revisions, write an experiment file.',
    );
  }
  const sources = await Promise.all(
    given.map((model) => sourceOf({ ...options, model, revision: revisions[0] })),
  );
  const slugs = sources.map((source) => slugOf(modelName(source)));
  const runs = sources.map((source) =>
    'folder' in source && savedSteps(source.folder).length > 0 ? source.folder : undefined,
  );
  if (steps && !runs.some(Boolean))
    throw new InputError('--steps chooses among checkpoint-N, and no --model is a folder of them.');
  return sources.map((source, at) => {
    const run = runs[at];
    if (run && !steps && !lackOfModel(run))
      console.error(
        `Probing the final model in ${given[at]}. For its checkpoints, add --steps all.`,
      );
    // Folders such as a/final and b/final go by their paths.
    const clashes = slugs.filter((slug) => slug === slugs[at]).length > 1;
    return {
      ...source,
      base,
      tokenizer,
      ...(clashes && { name: given[at] }),
      ...(run && { steps }),
      ...(revisions.length > 1 && { revision: undefined, revisions }),
    };
  });
}
