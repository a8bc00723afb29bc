import { InputError } from '@mathlens/core/errors';
import { macrosFiles } from '@mathlens/corpus/formats';
import {
  defaultSentenceEncoder,
  pairClassifierSettings,
  siameseModels,
  siameseSizes,
  topics,
  type Method,
  type SiameseModel,
} from '@mathlens/premises/names';
import { sourceOf, withSlugs } from './models.ts';
import type { PremiseExperiment } from '../schema/premise-schema.ts';
import type { Experiment } from '../schema/schema.ts';
import { outputs } from './outputs.ts';
import { transferRun, transferSetting } from './slugs.ts';
import type { Goal, LibrarySource, PremiseModel, StageSettings, Task } from './task.ts';

type Planned = { name: string; definition: PremiseModel } & Omit<StageSettings['evaluate'], 'slug'>;

const isSiamese = (model: string): model is SiameseModel =>
  siameseModels.some((name) => name === model);

function planned(
  entry: PremiseExperiment['models'][number],
  all: PremiseExperiment,
  base: string,
): Planned {
  const given = typeof entry === 'string' ? { model: entry } : entry;
  const {
    model,
    name = model,
    settings = all.settings,
    ranking = all.ranking,
    topics = all.topics,
    encoder,
    order,
    size = 'compact',
    ...changes
  } = given;
  const definition: PremiseModel = isSiamese(model)
    ? { model, training: { ...siameseSizes[size], ...changes } }
    : model === 'pair-classifier'
      ? {
          model,
          training: { ...pairClassifierSettings, ...changes },
          encoder: sourceOf(encoder ?? defaultSentenceEncoder, base),
        }
      : {
          model: model as Method,
          ...(order === false && { order }),
          ...(encoder && { encoder: sourceOf(encoder, base) }),
        };
  if ('training' in definition && 'width' in definition.training) {
    const { width, heads } = definition.training;
    if (width % heads !== 0)
      throw new InputError(
        `The width of ${name}, ${width}, must be a multiple of its heads, ${heads}.`,
      );
  }
  const ranks = ranking && model !== 'pair-classifier' && model !== 'always-yes';
  const onlyRanks = all.pairs === false && ranks && !('training' in definition);
  return { name, definition, settings, ...(onlyRanks && { pairs: false }), ranking: ranks, topics };
}

function librarySource(premises: PremiseExperiment): LibrarySource {
  const {
    dataset,
    library = [],
    as,
    macros,
    ordered,
    environments,
    kinds,
    exclude,
    preset,
  } = premises;
  const given = Object.entries({ as, macros, ordered, environments, kinds, exclude, preset });
  return {
    ...(dataset ? { dataset } : { paths: [library].flat() }),
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}

function dataTasks(premises: PremiseExperiment, settings: string[], models: Planned[]): Task[] {
  const { dataset, library = [], macros, seed } = premises;
  const source = librarySource(premises);
  const paths = [library, macrosFiles(macros)].flat();
  const reading = {
    stage: 'pairs' as const,
    dataset,
    dependsOn: [],
    external: paths.length > 0 ? { paths } : undefined,
  };
  const fromLibrary = { dependsOn: ['pairs-library'], reads: outputs.library };
  const tasks: (Task | false)[] = [
    {
      ...reading,
      name: 'pairs-library',
      description: 'Read the statements',
      settings: { part: 'library', source },
      outputs: [outputs.library],
    },
    ...settings.map((setting): Task => ({
      ...reading,
      // Waiting for the library's task reports a faulty library once, and not for each setting.
      dependsOn: ['pairs-library'],
      name: `pairs-${setting}`,
      description: `Read or draw the pairs with ${setting} negatives`,
      settings: { part: 'setting', source, setting, seed },
      outputs: [outputs.pairs(setting)],
    })),
    models.some((model) => model.topics) && {
      ...fromLibrary,
      name: 'pairs-topics',
      stage: 'pairs',
      description: "Look up each statement's topic",
      settings: { part: 'topics' },
      outputs: [outputs.topics],
      dataset: 'proofwiki-topics',
    },
    models.some(({ definition }) => 'training' in definition) && {
      ...fromLibrary,
      name: 'tokenize',
      stage: 'tokenize',
      description: 'Split the statements into words and mathematics',
      settings: {},
      outputs: [outputs.statementTokens],
    },
  ];
  return tasks.filter((task) => task !== false);
}

function modelTasks({ slug, definition, ...model }: Planned & { slug: string }): Task[] {
  const { settings, ranking } = model;
  const [neural, first] = ['training' in definition, settings[0]!];
  const files = (run: string): string[] => [
    outputs.scores(slug, run),
    ...(neural ? [outputs.weights(slug, run)] : []),
  ];
  const { encoder } = { encoder: undefined, ...definition };
  const vectors: Task[] = [];
  if (encoder && !neural) {
    vectors.push({
      name: `train-${slug}-vectors`,
      stage: 'train',
      description: `Embed the statements with the sentence encoder of ${slug}`,
      settings: { slug, goal: 'vectors', encoder },
      dependsOn: ['pairs-library'],
      reads: outputs.library,
      outputs: [outputs.statementVectors(slug)],
      external: { model: encoder },
    });
  }
  const train = (
    label: string,
    goal: Goal,
    description: string,
    more: string[],
    made: string[],
  ): Task => ({
    name: `train-${slug}-${label}`,
    stage: 'train',
    description,
    settings: { slug, ...definition, ...goal },
    dependsOn: [
      neural ? 'tokenize' : 'pairs-library',
      ...('settings' in goal ? goal.settings : [goal.setting]).map((setting) => `pairs-${setting}`),
      ...more,
      ...vectors.map(({ name }) => name),
    ],
    reads: '*',
    outputs: made,
    external: encoder && neural ? { model: encoder } : undefined,
  });
  // One task serves all settings: they share each conjecture's scores, which take most of the time.
  const groups = neural ? settings.map((setting) => [setting]) : [settings];
  const trains = (model.pairs === false ? [] : groups).map((group) =>
    train(
      neural ? group[0]! : 'pairs',
      { goal: 'pairs', settings: group },
      `Train ${slug}, and score the pairs of ${group.join(', ')}`,
      [],
      group.flatMap(files),
    ),
  );
  if (ranking) {
    trains.push(
      train(
        'ranking',
        { goal: 'ranking', setting: first },
        `Rank the whole library with ${slug}`,
        neural ? [trains[0]!.name] : [],
        [outputs.ranks(slug)],
      ),
    );
  }
  for (const topic of model.topics ? topics : []) {
    const run = transferRun(topic);
    trains.push(
      train(
        run,
        { goal: 'transfer', setting: transferSetting, topic },
        `Train ${slug} on ${topic} alone`,
        ['pairs-topics'],
        files(run),
      ),
    );
  }
  const read = trains
    .flatMap(({ name, dependsOn }) => [name, ...dependsOn])
    .filter((name) => name !== 'tokenize');
  const evaluate: Task = {
    name: `evaluate-${slug}`,
    stage: 'evaluate',
    description: `Choose the thresholds of ${slug} on dev, and measure it on test`,
    settings: { slug, settings, pairs: model.pairs, ranking, topics: model.topics },
    dependsOn: [...new Set(['pairs-library', ...read])],
    reads: '*.json',
    outputs: [outputs.evaluation(slug)],
  };
  return [...vectors, ...trains, evaluate];
}

export function planPremises(
  { premises }: Experiment,
  base: string,
): { tasks: Task[]; summary: StageSettings['aggregate']['premises'] } {
  if (!premises) return { tasks: [], summary: undefined };
  const models = withSlugs(premises.models.map((entry) => planned(entry, premises, base)));
  const used = models.flatMap((model) => [
    ...model.settings,
    ...(model.topics ? [transferSetting] : []),
  ]);
  const settings = [...new Set(used)].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return {
    tasks: [...dataTasks(premises, settings, models), ...models.flatMap(modelTasks)],
    summary: {
      seed: premises.seed,
      settings,
      models: models.map(({ name, slug, definition }) => ({ name, slug, ...definition })),
    },
  };
}
