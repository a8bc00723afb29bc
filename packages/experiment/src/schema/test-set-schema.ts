// The key `testSets`: further formulas to score the probes on.
import { basename } from 'node:path';
import { z } from 'zod';
import { slugOf } from '../plan/slugs.ts';
import { corpusKeys, withCorpusChecks } from './corpus-schema.ts';
import { atMostOne, positive, text } from './schema-parts.ts';

const keys = z.strictObject({
  name: text.optional().describe('By default made of its corpus and its limits.'),
  ...corpusKeys,
  minTokens: positive.optional().describe('By default 3, or with neither limit that of data.'),
  maxTokens: positive.optional().describe('By default 64, or with neither limit that of data.'),
  test: positive.optional().describe('The most formulas. By default data.test, or else 1,000.'),
});

type Entry = z.output<typeof keys>;

export const hasCorpus = ({ dataset, formulas }: Pick<Entry, 'dataset' | 'formulas'>): boolean =>
  (dataset ?? formulas) !== undefined;

/** A set that gives one limit does not take the other from `data`, whose 30 would undo its 31. */
export function tokenLimitsOf(set: Entry): { minTokens: number; maxTokens: number } | undefined {
  const { minTokens = 3, maxTokens = 64 } = set;
  return (set.minTokens ?? set.maxTokens) === undefined ? undefined : { minTokens, maxTokens };
}

export function testSetName(set: Entry): string {
  const corpus = set.dataset ?? [set.formulas ?? []].flat().map((path) => basename(path));
  const limits = tokenLimitsOf(set);
  const lengths = limits ? `${limits.minTokens} to ${limits.maxTokens} tokens` : [];
  return set.name ?? [corpus, lengths].flat().join(', ');
}

function hasOrderedLimits(set: Entry): boolean {
  const limits = tokenLimitsOf(set);
  return !limits || limits.minTokens <= limits.maxTokens;
}

const testSet = withCorpusChecks(keys)
  .refine((set) => atMostOne(set.dataset, set.formulas), 'give either dataset or formulas')
  .refine(
    (set) => hasCorpus(set) || tokenLimitsOf(set),
    'give another corpus (dataset or formulas), or other limits (minTokens, maxTokens)',
  )
  .refine(
    (set) => hasCorpus(set) || (set.as ?? set.fields ?? set.macros) === undefined,
    'without formulas of its own, a test set reads those of data as data says',
  )
  .refine(hasOrderedLimits, 'minTokens is above maxTokens, which is 64 unless it is given');

export const testSets = z
  .array(testSet)
  .superRefine((sets, context) => {
    const slugs = sets.map((set) => slugOf(testSetName(set)));
    const twice = slugs.findIndex((slug, at) => slugs.indexOf(slug) < at);
    if (twice < 0) return;
    const message = `two test sets would be called "${testSetName(sets[twice]!)}". Give one a name of its own`;
    context.addIssue({ code: 'custom', path: [twice], message });
  })
  .describe("Further formulas to score each model's best layer on, none of them in train or dev.");
