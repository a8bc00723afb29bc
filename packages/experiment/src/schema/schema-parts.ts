import { arithmetics, type Arithmetic } from '@mathlens/compute/engines';
import { z } from 'zod';

export const positive = z.int().positive();
export const whole = z.int().nonnegative();
export const text = z.string().min(1);
export const paths = z.union([text, z.array(text).min(1)], 'expected a path or a list of paths');

export const distinct = (values: unknown[]): boolean => new Set(values).size === values.length;
export const atMostOne = (...values: unknown[]): boolean =>
  values.filter((v) => v !== undefined).length <= 1;

export const layers = z
  .union(
    [
      z.literal('all'),
      z.array(whole).min(1),
      z.templateLiteral([z.string().regex(/\d{1,3}/), '-', z.string().regex(/\d{1,3}/)]),
    ],
    'expected all, a list such as [0, 6, 12], or a range such as 0-12',
  )
  .transform((given): 'all' | number[] => {
    if (given === 'all' || Array.isArray(given)) return given;
    const [first, last] = given.split('-').map(Number) as [number, number];
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  })
  .refine((chosen) => chosen.length > 0, 'the range runs backwards');

const model = z
  .strictObject({
    id: text.optional().describe('A Hugging Face model id.'),
    revision: text.optional().describe("The id's branch, tag or commit. By default main."),
    revisions: z
      .union(
        [
          z.array(text).min(1).refine(distinct, 'a revision is listed twice'),
          z
            .record(z.string().regex(/^(0|[1-9]\d{0,14})$/), text)
            .refine((named) => Object.keys(named).length > 0, 'name at least one revision'),
        ],
        'expected a list such as [step1000, step2000], or steps with their revisions, such as { 0: start, 500: main }',
      )
      .optional()
      .describe("The id's revisions that are the steps of a training run."),
    folder: text
      .optional()
      .describe('A folder written by save_pretrained or by a Trainer, relative to this file.'),
    steps: z
      .union(
        [z.literal('all'), z.array(whole).min(1)],
        'expected all, or a list such as [500, 1000]',
      )
      .optional()
      .describe(
        "The folder's checkpoint-N to probe. By default all, unless it also holds a final model.",
      ),
    base: z
      .union(
        [text, z.strictObject({ id: text, revision: text.optional() })],
        'expected an id, a folder, or an id with its revision',
      )
      .optional()
      .describe(
        'For a LoRA adapter: the model to merge it into, in place of the one that it names.',
      ),
    untrained: z
      .strictObject({
        blocks: positive.default(4),
        width: positive.multipleOf(16).default(128),
        seed: whole.default(0),
      })
      .optional()
      .describe('A small BERT with random weights, as a control.'),
    activations: text
      .optional()
      .describe(
        'A .safetensors or .npz file of token vectors for data.formulas, in place of a model.',
      ),
    tokenizer: text.optional().describe('The id or folder of a model whose tokenizer is borrowed.'),
    lowercase: z.boolean().optional().describe("Overrules the tokenizer's casing."),
    markers: z
      .tuple([z.string(), z.string()], 'expected two texts, such as ["[MATH]", "[/MATH]"]')
      .optional()
      .describe('Text to put before and after each formula.'),
    arithmetic: z
      .enum(arithmetics)
      .optional()
      .describe("This model's arithmetic, in place of the experiment's."),
    layers: layers.optional().describe("This model's layers, in place of the experiment's."),
    name: text.optional().describe('What the report calls the model.'),
  })
  .refine(
    (m) =>
      (m.id ?? m.folder ?? m.untrained ?? m.activations) &&
      atMostOne(m.id, m.folder, m.untrained, m.activations),
    'give one of id, folder, untrained and activations',
  )
  .refine(
    (m) =>
      !m.activations ||
      Object.entries(m).every(
        ([key, value]) => value === undefined || ['activations', 'name', 'layers'].includes(key),
      ),
    'activations are computed already, so only name and layers go with them',
  )
  .refine((m) => m.id !== undefined || m.revision === undefined, 'a revision goes with an id')
  .refine(
    (m) => !m.revisions || (m.id && !m.revision),
    'revisions go with an id, in place of revision',
  )
  .refine((m) => !m.steps || m.folder, 'steps go with a folder. An id has revisions')
  .refine((m) => !m.base || !m.untrained, 'a base goes with the id or the folder of an adapter');

export const encoder = z.union(
  [text.describe('A Hugging Face model id, or a folder.'), model],
  'expected an id, a folder or a mapping',
);
export type EncoderEntry = z.output<typeof encoder>;

export const arithmeticOf = (entry: EncoderEntry | undefined): Arithmetic | undefined =>
  typeof entry === 'object' ? entry.arithmetic : undefined;

export const isActivations = (entry: EncoderEntry | undefined): boolean =>
  typeof entry === 'object' && entry.activations !== undefined;
