import { macrosFiles } from '@mathlens/corpus/formats';
import { modelsInUse, sourceOf } from './models.ts';
import type { Experiment } from '../schema/schema.ts';
import { testSetName } from '../schema/test-set-schema.ts';
import { movedModel } from './model-location.ts';
import { byEntry } from './steps.ts';
import type { NamedModel, ProbedSource } from './task.ts';

/** An experiment file whose probed models are all mappings. */
export type PortableExperiment = Record<string, unknown> & {
  data?: { title?: string; description?: string };
  models?: object[];
  premises?: Record<string, unknown> & { models: (string | { model: string; encoder?: object })[] };
};

/** Results are shared, so this placeholder replaces each of the user's paths. */
const somewhere = './PATH';

function entryOf(source: ProbedSource): object {
  if ('activations' in source) return { activations: somewhere };
  const { tokenizer, base, ...rest } = movedModel(source, () => somewhere);
  return {
    ...rest,
    tokenizer: tokenizer && ('id' in tokenizer ? tokenizer.id : tokenizer.folder),
    ...(base && { base: 'id' in base ? base : base.folder }),
  };
}

/** The entry of `models` for one model, or for the steps of a training run. */
function probedEntry(steps: NamedModel[]): object {
  const { name, source, layers, run } = steps[0]!;
  const entry = { name, ...entryOf(source), layers };
  if (!run) return entry;
  if (!('id' in source)) return { ...entry, steps: steps.map(({ step }) => step) };
  const revisions = steps.map(({ step, source }) => [step, 'id' in source && source.revision]);
  return { ...entry, revision: undefined, revisions: Object.fromEntries(revisions) };
}

const withoutPaths = (corpus: { name?: string; formulas?: unknown; macros?: string }): object => ({
  ...corpus,
  formulas: corpus.formulas && somewhere,
  macros: macrosFiles(corpus.macros).length > 0 ? somewhere : corpus.macros,
});

/** The experiment with its defaults spelt out and without its paths, as results record it. */
export function portableExperiment(experiment: Experiment, base: string): PortableExperiment {
  const { version, title, description, engine, data, premises, ...probing } = experiment;
  return {
    version,
    title,
    description,
    engine,
    ...(data && {
      data: withoutPaths(data),
      ...probing,
      testSets: probing.testSets?.map((set) => withoutPaths({ ...set, name: testSetName(set) })),
      models: byEntry(modelsInUse(experiment, base).models).map(probedEntry),
    }),
    premises: premises && {
      ...premises,
      library: premises.library && somewhere,
      macros: premises.macros === 'proofwiki' ? premises.macros : premises.macros && somewhere,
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
