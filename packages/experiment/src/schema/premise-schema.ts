import { libraryFormats } from '@mathlens/corpus/formats';
import {
  methods,
  orderedMethods,
  publishedSettings,
  settingName,
  siameseModels,
} from '@mathlens/premises/names';
import { z } from 'zod';
import {
  arithmeticOf,
  distinct,
  encoder,
  isActivations,
  paths,
  positive,
  text,
  whole,
} from './schema-parts.ts';

const kind = z.enum([...methods, ...orderedMethods, ...siameseModels, 'pair-classifier']);
const published = publishedSettings.map(settingName);

const settings = z
  .array(
    z
      .string()
      .regex(/^(random|similar)-[1-9]\d*$/, 'expected a setting such as random-1 or similar-5'),
  )
  .min(1)
  .refine(distinct, 'a setting is listed twice')
  .describe('The kind of negatives, and how many there are for each positive pair.');
const ranking = z.boolean().describe('Rank the whole library too, with the first setting.');
const pairs = z
  .boolean()
  .describe('false only ranks the library. Neural models learn from pairs, and always score them.');
const topics = z.boolean().describe('Train on one topic and test on each, with random-1.');

const training = {
  epochs: positive,
  batchSize: positive,
  learningRate: z.number().positive(),
  schedule: z.enum(['constant', 'linear']),
  weightDecay: z.number().nonnegative(),
  maxTokens: positive,
  maxPairs: positive.describe('Ends each epoch after this many pairs.'),
  seed: whole,
};
const siamese = {
  size: z
    .enum(['compact', 'standard', 'paper'])
    .describe('The defaults of the other keys. By default compact.'),
  width: positive,
  hidden: positive.describe("The width of the LSTM's state in each direction."),
  heads: positive,
  dropout: z.number().min(0).lt(1),
  batchNegatives: z
    .number()
    .min(0)
    .max(1)
    .describe("The share of the negatives' weight that goes to the batch's other statements."),
  contrast: z
    .number()
    .nonnegative()
    .describe(
      "The weight of a loss that sets each true pair against the batch's other true pairs.",
    ),
  tokenDropout: z
    .number()
    .min(0)
    .lt(1)
    .describe('The share of tokens that training reads as unknown.'),
  pretrainEpochs: whole.describe('Epochs as a bag of tokens, before those of the whole network.'),
  pretrainRate: z.number().positive().describe('The learning rate of those epochs.'),
};

function keysOf(model: z.output<typeof kind>): string[] {
  if (model === 'pair-classifier') return ['encoder', ...Object.keys(training)];
  if (siameseModels.some((name) => name === model)) return Object.keys({ ...training, ...siamese });
  if (model === 'preceding') return [];
  return model === 'ranker' ? ['order', 'encoder'] : ['order'];
}

const model = z
  .strictObject({
    name: text.describe('What the report calls the model.'),
    settings,
    ranking,
    topics,
    encoder,
    order: z.boolean().describe("false ranks as if the library's statements had no order."),
    ...training,
    ...siamese,
  })
  .partial()
  .extend({ model: kind })
  .superRefine((entry, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], message, continue: true });
    const allowed = ['model', 'name', 'settings', 'ranking', 'topics', ...keysOf(entry.model)];
    for (const key of Object.keys(entry)) {
      if (!allowed.includes(key)) refuse(key, `${entry.model} has no such setting`);
    }
    const use = entry.model === 'ranker' ? 'encode statements' : 'be fine-tuned';
    if (isActivations(entry.encoder)) refuse('encoder', `activations cannot ${use}`);
    if (typeof entry.encoder === 'object' && (entry.encoder.steps || entry.encoder.revisions))
      refuse(
        'encoder',
        `${entry.model === 'ranker' ? 'the ranker' : 'fine-tuning'} starts from one checkpoint, and not from several steps`,
      );
    if (entry.model === 'pair-classifier' && arithmeticOf(entry.encoder) === 'int8')
      refuse('encoder', 'int8 has no gradients, so it cannot be fine-tuned');
    if (entry.model === 'pair-classifier' && entry.ranking)
      refuse('ranking', 'a pair classifier is too slow to rank a library');
  });

const names = z.array(text).min(1);

/** How the library is read, as by the flags of the same names. */
const reading = z
  .object({
    macros: text.describe('A LaTeX file with the definitions that the statements use.'),
    ordered: z.boolean().describe("The table's rows stand in reading order, as LaTeX always does."),
    environments: names.describe('Further LaTeX environments that are statements.'),
    kinds: names.describe('Keep only the statements of these kinds.'),
    exclude: names.describe('Files or folders of the library to leave out.'),
    preset: z.literal('naturalproofs').describe("Read and split LaTeX by a benchmark's rules."),
  })
  .partial().shape;

export const premises = z
  .strictObject({
    dataset: z
      .enum(['ps-proofwiki', 'sample-library', 'stacks'])
      .optional()
      .describe('A library that mathlens knows.'),
    library: paths.optional().describe('Your statements, relative to this file.'),
    as: z.enum(libraryFormats).optional().describe('Their format, whatever their extensions.'),
    ...reading,
    seed: whole
      .default(0)
      .describe('Decides the splits and negatives of any library but ps-proofwiki.'),
    settings: settings.default(['random-1']),
    pairs: pairs.optional(),
    ranking: ranking.default(true),
    topics: topics.default(false),
    models: z
      .array(z.union([kind, model], `expected one of ${kind.options.join(', ')}, or a mapping`))
      .min(1),
  })
  .superRefine((all, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    const parts = [all, ...all.models.filter((entry) => typeof entry !== 'string')];
    const unknown = parts
      .flatMap((part) => part.settings ?? [])
      .find((name) => !published.includes(name));
    const readingKey = Object.keys(reading).find((key) => key in all);
    if (all.dataset === 'ps-proofwiki' && readingKey)
      refuse(`ps-proofwiki is read as it was published. Leave out "${readingKey}"`);
    if (all.pairs === false && parts.some((part) => part.ranking === false || part.topics))
      refuse('"pairs: false" needs a ranking by every model, and goes without topics');
    if ((all.dataset === undefined) === (all.library === undefined))
      refuse('give either dataset or library');
    else if (all.dataset && all.as) refuse('"as" goes with library, and not with a dataset');
    else if (all.dataset !== 'ps-proofwiki') {
      if (parts.some((part) => part.topics)) refuse('only ps-proofwiki has topics');
    } else if (unknown)
      refuse(`ps-proofwiki has no setting ${unknown}. It has ${published.join(', ')}`);
  });

export type PremiseExperiment = z.output<typeof premises>;
