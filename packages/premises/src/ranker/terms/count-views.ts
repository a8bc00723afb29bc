// Reads a library's statements into term counts, a batch at a time and on several threads.
import type { Library } from '../../library/task.ts';
import { countTerms, joinCounts, type TermCounts } from './term-counts.ts';
import { eachView, termReader, type Views } from './terms.ts';
import { inParts, threadsFor, type Job } from '../threads/threads.ts';

type Texts = Pick<Library, 'statements' | 'macros'>;

const batchSize = 250;
/** A thread takes as long to start as this many statements take to read. */
const leastStatements = 3000;

export function batchCounter({ statements, macros }: Texts): (batch: number) => Views<TermCounts> {
  const read = termReader(macros);
  return (batch) => {
    const terms = statements.slice(batch * batchSize, (batch + 1) * batchSize).map(read);
    return eachView((view) => countTerms(terms.map((statement) => statement[view])));
  };
}

const counting: Job<Texts, Views<TermCounts>> = {
  prepare: batchCounter,
  module: () => import.meta.resolve('./count-views.ts'),
  pack: ({ statements, macros }) => ({ statements, macros }),
};

export function countViews(texts: Texts, threads?: number): Views<TermCounts> {
  const { length } = texts.statements;
  const batches = inParts(counting, texts, {
    parts: Math.ceil(length / batchSize),
    threads: threadsFor(length, leastStatements, threads),
  });
  return eachView((view) => joinCounts(batches.map((batch) => batch[view])));
}
