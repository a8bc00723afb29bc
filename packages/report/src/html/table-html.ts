import { html, scrolling, type Html } from './html.ts';
import { tableCsv, tableLatex, tableMarkdown } from './table-formats.ts';
import type { Table } from './table.ts';

/** Safe in any file system, and in LaTeX's `\input` and `\label`. */
const fileName = (text: string): string =>
  (text.toLowerCase().match(/[a-z0-9]+/g) ?? ['model']).join('-').slice(0, 80);

/** What stands for each model in the names of its tables. Those that would clash are numbered. */
export function modelFileNames(models: readonly { model: { name: string } }[]): string[] {
  const names = models.map(({ model }) => fileName(model.name));
  return names.map((name, at) => (names.indexOf(name) < at ? `${name}--${at + 1}` : name));
}

/**
 * `name` is that of the table's files. A table with no rows is left out. `context` is what the
 * page says around the table, which the files' captions must say themselves.
 */
export function tableHtml(
  name: string,
  table: Table,
  caption: string,
  context?: string,
): Html | undefined {
  const { header, rows, labels = 1 } = table;
  if (rows.length === 0) return undefined;
  const cell = (text: string, column: number): Html =>
    column < labels ? html`<th scope="row">${text}</th>` : html`<td>${text}</td>`;
  const heading = (text: string, column: number): Html =>
    html`<th scope="col" class="${column < labels ? 'label' : 'figure'}">${text}</th>`;
  const grid = html`<table aria-labelledby="table-${name}">
    <thead>
      <tr>
        ${header.map(heading)}
      </tr>
    </thead>
    <tbody>
      ${rows.map((row) => ({ markup: `<tr>${html`${row.map(cell)}`.markup}</tr>` }))}
    </tbody>
  </table>`;
  const { markup } = html`<figure class="table">
    <figcaption id="table-${name}">${caption} <span class="file">tables/${name}</span></figcaption>
    ${scrolling(caption, grid)}
  </figure>`;
  const whole = context ? `${caption} ${context}` : caption;
  const files = (): Record<string, string> => ({
    csv: tableCsv(table),
    md: tableMarkdown(table, whole),
    tex: tableLatex(table, whole, name),
  });
  return { markup, exhibits: [{ folder: 'tables', name, files }] };
}
