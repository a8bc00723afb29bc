// The keys that name a corpus of formulas, under `data` and in each of `testSets`.
import { datasetNames } from '@mathlens/corpus/datasets';
import { formulaFormats } from '@mathlens/corpus/formats';
import { z } from 'zod';
import { atMostOne, paths, text } from './schema-parts.ts';

export const corpusKeys = {
  dataset: z.enum(datasetNames).optional().describe('A data set that mathlens knows.'),
  formulas: paths.optional().describe('Your files, folders or archives, relative to this file.'),
  as: z.enum(formulaFormats).optional().describe('Their format, whatever their extensions.'),
  fields: z
    .array(text)
    .min(1)
    .optional()
    .describe('The columns or fields to read, in place of the known ones.'),
  macros: text
    .optional()
    .describe('A file of macro definitions for your formulas, or the preset proofwiki.'),
};

type Corpus = z.output<z.ZodObject<typeof corpusKeys>>;

export const withCorpusChecks = <Schema extends z.ZodType<Corpus>>(schema: Schema): Schema =>
  schema
    .refine((d) => atMostOne(d.dataset, d.as), '"as" goes with formulas, and not with a dataset')
    .refine(
      (d) => atMostOne(d.dataset, d.fields),
      'fields go with formulas, and not with a dataset',
    )
    .refine(
      (d) => atMostOne(d.dataset, d.macros),
      'macros go with formulas, and not with a dataset',
    );
