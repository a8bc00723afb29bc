import { arithmetics, engineNames, int8Obstacle } from '@mathlens/compute/engines';
import { probeSettings, solvers } from '@mathlens/probe/settings';
import { z } from 'zod';
import { isOn } from '../plan/studies.ts';
import { corpusKeys, withCorpusChecks } from './corpus-schema.ts';
import { premises } from './premise-schema.ts';
import {
  arithmeticOf,
  distinct,
  encoder,
  isActivations,
  layers,
  positive,
  text,
  whole,
} from './schema-parts.ts';
import { extraControlsKey, extraProbes } from './study-schema.ts';
import { testSets } from './test-set-schema.ts';

const data = withCorpusChecks(
  z.strictObject({
    ...corpusKeys,
    title: text.optional().describe('What captions call the corpus.'),
    description: text
      .optional()
      .describe(
        'Where it comes from. The report shows this, and so does a run that lacks its files.',
      ),
    train: positive
      .optional()
      .describe('With dev and test: exact sizes. Else up to 7,000, split 5:1:1.'),
    dev: positive.optional(),
    test: positive.optional(),
    minTokens: positive.default(3),
    maxTokens: positive.default(64),
    seed: whole.default(0).describe('Decides which formulas are drawn.'),
  }),
)
  .refine(
    (d) => (d.dataset === undefined) !== (d.formulas === undefined),
    'give either dataset or formulas',
  )
  .refine(
    (d) => new Set([d.train, d.dev, d.test].map(Boolean)).size === 1,
    'give all of train, dev and test, or none',
  )
  .refine((d) => d.minTokens <= d.maxTokens, 'minTokens is above maxTokens');

const probe = z
  .strictObject({
    solver: z
      .enum(solvers)
      .describe('By default fast, or reference if batchSize or learningRate is given.'),
    rank: positive.describe('By default 768.'),
    maxEpochs: positive.describe('By default 40.'),
    batchSize: positive,
    learningRate: z.number().positive(),
  })
  .partial()
  .transform((given) => probeSettings(given));

export const experimentSchema = z
  .strictObject({
    version: z.literal(1, 'this release reads version 1').describe('The version of this format.'),
    title: text.optional().describe("The report's title. By default the folder's name."),
    description: text.optional(),
    engine: z
      .enum(engineNames)
      .default('onnx-cpu')
      .describe('What runs encoders, probes and neural models.'),
    arithmetic: z
      .enum(arithmetics)
      .optional()
      .describe(
        "How the probed models' dense layers multiply: in float32, as by default, or in int8, which is faster and less exact.",
      ),
    data: data.optional().describe('The formulas to probe on.'),
    testSets: testSets.optional(),
    models: z.array(encoder).min(1).optional().describe('The encoders to probe.'),
    input: z
      .enum(['spaced', 'written', 'repeated'])
      .default('spaced')
      .describe(
        "What a model reads: a formula's tokens joined by spaces, its LaTeX as written, or the spaced tokens twice, of which the second copy is probed.",
      ),
    pooling: z
      .enum(['mean', 'last'])
      .optional()
      .describe("Whether a token's vector is the mean of its pieces, as by default, or the last."),
    layers: layers
      .prefault('all')
      .describe('0 is the embedding output, and 1 to N are the blocks.'),
    seeds: z.array(whole).min(1).refine(distinct, 'a seed is listed twice').default([1, 2, 3]),
    probe: probe.prefault({}),
    controls: z
      .boolean()
      .default(true)
      .describe('Whether each model is set against its controls, which about doubles the work.'),
    ...extraControlsKey,
    extraProbes,
    keepEmbeddings: z
      .boolean()
      .default(true)
      .describe("If false, a model's embeddings are deleted once its probes are done."),
    parallelEncoders: z
      .boolean()
      .optional()
      .describe(
        'If true, encoders run beside other tasks, which is quicker and needs more memory.',
      ),
    premises: premises.optional().describe('An experiment in premise selection.'),
  })
  .refine((e) => e.data || !e.models, '"data" is missing: the models need formulas to be probed on')
  .refine((e) => e.data || !e.testSets, '"data" is missing: test sets need probes trained on it')
  .refine((e) => e.models || !e.data, '"models" is missing: name the encoders to probe')
  .refine(
    (e) => !e.data?.dataset || !e.models?.some(isActivations),
    'activations go with data.formulas, whose order their rows follow, and not with a dataset',
  )
  .refine((e) => e.data || e.premises, 'give data and models to probe, or premises, or both')
  .refine(
    (e) => e.controls || !Object.values(e.extraControls ?? {}).some(isOn),
    'an extra control is asked for, but the controls are off. Turn them on, or leave it out',
  )
  .refine(
    (e) => e.arithmetic !== 'int8' || e.models,
    "arithmetic goes with models to probe. A ranker's encoder has such a key of its own",
  )
  .superRefine(({ engine, arithmetic, models = [], premises }, context) => {
    const probed = models.filter((entry) => !isActivations(entry));
    const used = [
      ...probed.map((entry) => arithmeticOf(entry) ?? arithmetic),
      ...(premises?.models ?? []).map(
        (entry) => typeof entry === 'object' && arithmeticOf(entry.encoder),
      ),
    ];
    const message = used.includes('int8') && int8Obstacle(engine);
    if (message) context.addIssue({ code: 'custom', path: ['engine'], message });
  });

export type Experiment = z.output<typeof experimentSchema>;
export type ExperimentInput = z.input<typeof experimentSchema>;

/** The JSON Schema that editors use to check and complete experiment files. */
export function experimentJsonSchema(): object {
  return z.toJSONSchema(experimentSchema, { io: 'input', target: 'draft-7' });
}
