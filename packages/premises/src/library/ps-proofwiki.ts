import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { readJson } from '@mathlens/core/stored';
import { datasetFile } from '@mathlens/corpus/datasets';
import { publishedSettings, type PairSetting } from '../names.ts';
import { drawPairs } from './negatives.ts';
import {
  citationsOf,
  distinctPairs,
  sortedPairs,
  type LabelledPair,
  type Library,
  type PairTask,
  type Statement,
} from './task.ts';
import { isTopic, type Topic } from './topics.ts';

/** One setting's files, as published. */
export interface PublishedFiles {
  statements: Record<string, string>;
  train: PublishedRows;
  dev: PublishedRows;
  test: PublishedRows;
}

type PublishedRows = Record<string, { s1: number; s2: number; score: 0 | 1 }>;

/**
 * Each setting numbers the statements in its own way. Naming and ordering them by a hash of their
 * text makes positions agree across settings, and leaves no trace of the published order.
 */
export function publishedTask(files: PublishedFiles): PairTask {
  const statements = [...new Set(Object.values(files.statements))]
    .map((text) => ({ id: sha256(text).slice(0, 12), text }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const positions = new Map(statements.map(({ text }, position) => [text, position]));
  const position = (number: number): number => positions.get(files.statements[number]!)!;
  const pairs = (rows: PublishedRows): LabelledPair[] =>
    Object.values(rows).map(({ s1, s2, score }) => ({
      conjecture: position(s1),
      premise: position(s2),
      label: score,
    }));
  return {
    statements,
    train: distinctPairs(pairs(files.train)),
    dev: sortedPairs(pairs(files.dev)),
    test: sortedPairs(pairs(files.test)),
    trainNegatives: 'published',
  };
}

/** Checksums vouch for the shape of these files. */
async function readPart<T>(name: string, file: string, progress?: Progress): Promise<T> {
  return (await readJson(await datasetFile(name, file, progress))) as T;
}

/** The manifest has no train file for settings with more negatives. */
const mostPublishedNegatives = 2;

/**
 * All settings share their train positives. A setting's similar negatives also include those of the
 * smaller settings, so those of `smaller`, the largest with a train file, are kept and only the rest
 * is drawn. Random negatives are not nested, so all are drawn.
 */
function trainPairsFrom(smaller: PairTask, { negatives, count }: PairSetting): LabelledPair[] {
  const { statements, train } = smaller;
  const library = { statements, citations: citationsOf(train, statements.length) };
  if (negatives === 'random') return drawPairs(library, negatives, count);
  const known = statements.map((): number[] => []);
  for (const { conjecture, premise, label } of train) if (!label) known[conjecture]!.push(premise);
  const drawn = drawPairs(library, negatives, count - mostPublishedNegatives, 0, known);
  return distinctPairs([...train, ...drawn]);
}

/** One of the eight published settings. For 5 and 10 negatives, mathlens draws train negatives. */
export async function readPsProofWiki(
  { negatives, count }: PairSetting,
  progress?: Progress,
): Promise<PairTask> {
  if (!publishedSettings.some((known) => known.negatives === negatives && known.count === count)) {
    throw new InputError(
      `PS-ProofWiki has no setting with ${count} ${negatives} negatives. Choose 1, 2, 5 or 10, random or similar.`,
    );
  }
  const read = <T>(part: string): Promise<T> =>
    readPart('ps-proofwiki', `${negatives}/neg_${count}_${part}.json`, progress);
  const hasTrain = count <= mostPublishedNegatives;
  const task = publishedTask({
    statements: await read('statements'),
    train: hasTrain ? await read('train') : {},
    dev: await read('dev'),
    test: await read('test'),
  });
  if (hasTrain) return { ...task, negatives };
  const smaller = await readPsProofWiki({ negatives, count: mostPublishedNegatives }, progress);
  const train = trainPairsFrom(smaller, { negatives, count });
  return { ...task, negatives, train, trainNegatives: 'drawn' };
}

/** PS-ProofWiki with the citations of all three splits: for suggestions, never for evaluation. */
export async function readPsProofWikiLibrary(progress?: Progress): Promise<Library> {
  const { statements, train, dev, test } = await readPsProofWiki(publishedSettings[0]!, progress);
  return { statements, citations: citationsOf([...train, ...dev, ...test], statements.length) };
}

/** Each statement's topic, where a later extraction of ProofWiki has its text, white space aside. */
export async function readTopics(
  statements: readonly Statement[],
  progress?: Progress,
): Promise<(Topic | null)[]> {
  const key = (text: string): string => text.replace(/\s+/g, '');
  const categories = new Map<string, string>();
  for (const file of ['train.json', 'dev.json', 'test.json']) {
    const entries = await readPart<Record<string, { text: string; category: string }>>(
      'proofwiki-topics',
      file,
      progress,
    );
    for (const { text, category } of Object.values(entries)) categories.set(key(text), category);
  }
  return statements.map(({ text }) => {
    const category = categories.get(key(text));
    return isTopic(category) ? category : null;
  });
}
