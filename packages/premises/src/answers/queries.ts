// Answers a file of queries, one a line.
import { InputError } from '@mathlens/core/errors';
import { isObject, jsonLines } from '@mathlens/corpus/json-lines';
import { readChunks, type TextSource } from '@mathlens/corpus/text';
import type { PremiseIndex } from '../ranker/index-file.ts';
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
  const field = (name: string): string | undefined => {
    const value = fields[name] ?? undefined;
    if (value === undefined || typeof value === 'string') return value;
    if (typeof value === 'number' && name !== 'text') return String(value);
    const shown = JSON.stringify(value).slice(0, 40);
    throw new InputError(`"${name}" holds ${shown}. Write a string there.`);
  };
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
  { top }: Pick<PremiseQuery, 'top'> = {},
): AsyncGenerator<AnsweredQuery> {
  const name = typeof source === 'string' ? source : source.name;
  const mend = 'Write one object a line, with "id", and with "text" for a new statement.';
  const lines: { line: number; fields: Record<string, unknown> }[] = [];
  for await (const batch of jsonLines(readChunks(source), name)) {
    for (const { line, value } of batch) {
      if (!isObject(value)) throw new InputError(`${name}, line ${line}: not an object. ${mend}`);
      const entries = Object.entries(value).map(([key, one]) => [key.trim().toLowerCase(), one]);
      lines.push({ line, fields: Object.fromEntries(entries) });
    }
  }
  if (lines.length === 0) throw new InputError(`${name} holds no query. ${mend}`);
  for (const { line, fields } of lines) {
    const id = fields.id ?? null;
    try {
      const { suggestions, ...rest } = await askPremises(index, { ...queryOf(fields), top });
      yield { id, suggestions, ...(rest.notices.length > 0 && rest) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      yield { id, suggestions: [], error: `${name}, line ${line}: ${error.message}` };
    }
  }
}
