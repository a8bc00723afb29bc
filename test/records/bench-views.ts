// The views of a benchmark's record.
import { InputError } from '@mathlens/core/errors';
import type { BenchRecord } from './record.ts';
import { markdownTable, paragraphs, runSentence, type View } from './views.ts';

export const benchViews: Record<string, View<BenchRecord>> = {
  run: ({ run }) => runSentence(run),
  tables: ({ tables, run }) =>
    paragraphs(
      ...tables.flatMap((table) => [`${table.title}:`, markdownTable(table)]),
      runSentence(run),
    ),
  /** One table without its title, by its number from 1. */
  table({ tables }, { args: [number = '1'] }) {
    const table = tables[Number(number) - 1];
    if (!table) throw new InputError(`There is no table ${number} among its ${tables.length}.`);
    return markdownTable(table);
  },
};
