// Asks a trained model about pairs, whose sides are texts or statements of a library.
import { inBatches } from '@mathlens/compute/packing';
import { InputError } from '@mathlens/core/errors';
import type { TextSource } from '@mathlens/corpus/text';
import { checkedText } from '../library/text-faults.ts';
import type { PairScore, TextPair, TrainedModel } from '../neural/trained/trained-model.ts';
import type { PremiseIndex } from '../ranker/storage/index-file.ts';
import { objectLines, stringField, type ObjectLine } from './object-lines.ts';
import { positionOf } from './statements.ts';

/** Each side by its text, or by its id in an index. */
export interface PairQuery extends Partial<TextPair> {
  conjectureId?: string;
  premiseId?: string;
}

/** `id` is as the line gives it, and `error` has its file and line. */
export type AnsweredPair = { id: unknown } & (PairScore | { error: string });

function sideOf(query: PairQuery, role: keyof TextPair, index?: PremiseIndex): string {
  const [text, id] = [query[role], query[`${role}Id`]];
  if ((text === undefined) === (id === undefined))
    throw new InputError(`Give either the text as "${role}", or a statement as "${role}Id".`);
  if (text !== undefined) return checkedText(text, role);
  if (index) return index.statements[positionOf(index, id!)]!.text;
  throw new InputError(`The ${role} is named by an id. Give the --index that has it.`);
}

const textsOf = (query: PairQuery, index?: PremiseIndex): TextPair => ({
  conjecture: sideOf(query, 'conjecture', index),
  premise: sideOf(query, 'premise', index),
});

/** Refuses an empty text and an unclosed formula, which the model itself would take. */
export async function scorePair(
  model: TrainedModel,
  query: PairQuery,
  index?: PremiseIndex,
): Promise<PairScore> {
  return (await model.score([textsOf(query, index)]))[0]!;
}

function pairOf({ place, fields }: ObjectLine, index?: PremiseIndex): TextPair | { error: string } {
  try {
    const entries = ['conjecture', 'premise', 'conjectureId', 'premiseId'].map((name) => [
      name,
      stringField(fields, name, { isId: name.endsWith('Id') }),
    ]);
    return textsOf(Object.fromEntries(entries), index);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { error: `${place}: ${error.message}` };
  }
}

const linesAtOnce = 512;

/** A score for each line of JSON, in order. A faulty line gets an `error`, and the rest go on. */
export async function* answerPairs(
  model: TrainedModel,
  source: TextSource,
  index?: PremiseIndex,
): AsyncGenerator<AnsweredPair> {
  const mend = 'Write one object a line, with "conjecture" and "premise".';
  for (const lines of inBatches(await objectLines(source, 'pair', mend), linesAtOnce)) {
    const pairs = lines.map((line) => pairOf(line, index));
    const scores = await model.score(pairs.filter((pair) => 'premise' in pair));
    for (const [at, pair] of pairs.entries())
      yield { id: lines[at]!.fields.id ?? null, ...('error' in pair ? pair : scores.shift()!) };
  }
}
