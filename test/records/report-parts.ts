// The report's tables and figures, as the docs show them.
import { InputError } from '@mathlens/core/errors';
import type { Html } from '../../packages/report/src/html/html.ts';
import { markdownText } from '../../packages/report/src/html/table-formats.ts';
import type { Table } from '../../packages/report/src/html/table.ts';
import { markdownTable, type ViewContext } from './views.ts';

/** Names stay text, whatever characters they have. */
export function reportTable({ header, rows, labels = 1 }: Table): string {
  if (rows.length === 0) throw new InputError('The run has no rows for this table.');
  return markdownTable({
    header: header.map(markdownText),
    rows: rows.map((row) => row.map((cell, at) => (at < labels ? markdownText(cell) : cell))),
  });
}

/** `suffix` tells apart the files of figures that the report gives one name. */
export function reportFigure(
  figure: Html | undefined,
  description: string,
  { saveFigure }: ViewContext,
  suffix: string = '',
): string {
  const exhibit = figure?.exhibits?.[0];
  if (!exhibit) throw new InputError('The run has nothing for this figure.');
  const address = saveFigure(exhibit.name + suffix, exhibit.files().svg!);
  return `![${markdownText(description)}](${address})`;
}
