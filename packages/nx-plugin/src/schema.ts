import { datasetNames } from '@mathlens/corpus/datasets';
import { referenceSettings } from '@mathlens/probe/settings';
import { z } from 'zod';

const positive = z.int().positive();
const whole = z.int().nonnegative();
const text = z.string().min(1);
const distinct = (values: number[]): boolean => new Set(values).size === values.length;
const atMostOne = (...values: unknown[]): boolean =>
  values.filter((v) => v !== undefined).length <= 1;

const data = z
  .strictObject({
    dataset: z.enum(datasetNames).optional().describe('A data set that mathlens knows.'),
    formulas: z
      .union([text, z.array(text).min(1)], 'expected a path or a list of paths')
      .optional()
      .describe('Your files, folders or archives, relative to this file.'),
    macros: text.optional().describe('A file of macro definitions for your formulas.'),
    train: positive
      .optional()
      .describe('With dev and test: exact sizes. Else up to 7,000, split 5:1:1.'),
    dev: positive.optional(),
    test: positive.optional(),
    minTokens: positive.default(3),
    maxTokens: positive.default(64),
    seed: whole.default(0).describe('Decides which formulas are drawn.'),
  })
  .refine(
    (d) => (d.dataset === undefined) !== (d.formulas === undefined),
    'give either dataset or formulas',
  )
  .refine((d) => atMostOne(d.dataset, d.macros), 'macros go with formulas, and not with a dataset')
  .refine(
    (d) => new Set([d.train, d.dev, d.test].map(Boolean)).size === 1,
    'give all of train, dev and test, or none',
  )
  .refine((d) => d.minTokens <= d.maxTokens, 'minTokens is above maxTokens');

const model = z
  .strictObject({
    id: text.optional().describe('A Hugging Face model id.'),
    revision: text.optional().describe("The id's branch, tag or commit. By default main."),
    folder: text.optional().describe('A folder written by save_pretrained, relative to this file.'),
    untrained: z
      .strictObject({
        blocks: positive.default(4),
        width: positive.multipleOf(16).default(128),
        seed: whole.default(0),
      })
      .optional()
      .describe('A small BERT with random weights, as a control.'),
    name: text.optional().describe('What the report calls the model.'),
  })
  .refine(
    (m) => (m.id ?? m.folder ?? m.untrained) && atMostOne(m.id, m.folder, m.untrained),
    'give one of id, folder and untrained',
  )
  .refine((m) => m.id !== undefined || m.revision === undefined, 'a revision goes with an id');

const probe = z.strictObject({
  solver: z.literal('reference').default(referenceSettings.solver),
  rank: positive.default(referenceSettings.rank),
  maxEpochs: positive.default(referenceSettings.maxEpochs),
  batchSize: positive.default(referenceSettings.batchSize),
  learningRate: z.number().positive().default(referenceSettings.learningRate),
});

export const experimentSchema = z.strictObject({
  version: z.literal(1, 'this release reads version 1').describe('The version of this format.'),
  title: text.optional().describe("The report's title. By default the folder's name."),
  description: text.optional(),
  data: data.describe('The formulas to probe on.'),
  models: z
    .array(
      z.union(
        [text.describe('A Hugging Face model id, or a folder.'), model],
        'expected an id, a folder or a mapping',
      ),
    )
    .min(1),
  layers: z
    .union([z.literal('all'), z.array(whole).min(1)], 'expected all, or a list such as [0, 6, 12]')
    .default('all')
    .describe('0 is the embedding output, and 1 to N are the blocks.'),
  seeds: z.array(whole).min(1).refine(distinct, 'a seed is listed twice').default([1, 2, 3]),
  probe: probe.prefault({}),
});

export type Experiment = z.output<typeof experimentSchema>;
export type ExperimentInput = z.input<typeof experimentSchema>;

/** The JSON Schema that editors use to check and complete experiment files. */
export function experimentJsonSchema(): object {
  return z.toJSONSchema(experimentSchema, { io: 'input', target: 'draft-7' });
}
