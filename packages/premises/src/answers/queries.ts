// Answers a file of queries, one a line.
import { InputError } from '@mathlens/core/errors';
import type { TextSource } from '@mathlens/corpus/text';
import type { PremiseIndex } from '../ranker/storage/index-file.ts';
import { objectLines, stringField } from './object-lines.ts';
import { askPremises, type Answer, type PremiseQuery } from './suggest.ts';

/** The rest of the answer is there only if it has a notice. */
export interface AnsweredQuery extends Partial<Answer> {
  /** As the line gives it. */
  id: unknown;
  suggestions: Answer['suggestions'];
  /** Why the query has no answer, with its file and line. */
  error?: string;
}

/** Each would turn a query into another one if it were passed over. */
const misnamed: Record<string, string> = {
  statement: 'text',
  conjecture: 'text',
  query: 'text',
  after: 'before',
  for: 'id',
};

function queryOf(fields: Record<string, unknown>): PremiseQuery {
  const field = (name: string): string | undefined =>
    stringField(fields, name, { isId: name !== 'text' });
  for (const [wrong, right] of Object.entries(misnamed)) {
    if (wrong in fields && !(right in fields))
      throw new InputError(`"${wrong}" is not read. A query has "id", "text" and "before".`);
  }
  const id = field('id');
  if (!id?.trim()) throw new InputError('The query has no "id". Give each query one.');
  return { id, text: field('text'), before: field('before') || undefined };
}

/**
 * An answer for each line of JSON, in order. A query that cannot be answered gets an `error`, and
 * the rest go on. A file that is not JSON Lines is refused before any answer.
 */
export async function* answerQueries(
  index: PremiseIndex,
  source: TextSource,
  { top, rerank }: Pick<PremiseQuery, 'top' | 'rerank'> = {},
): AsyncGenerator<AnsweredQuery> {
  const mend = 'Write one object a line, with "id", and with "text" for a new statement.';
  for (const { place, fields } of await objectLines(source, 'query', mend)) {
    const id = fields.id ?? null;
    try {
      const query = { ...queryOf(fields), top, rerank };
      const { suggestions, ...rest } = await askPremises(index, query);
      yield { id, suggestions, ...(rest.notices.length > 0 && rest) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      yield { id, suggestions: [], error: `${place}: ${error.message}` };
    }
  }
}
