import type { Table } from './table.ts';

/** Markup. Any other value that enters `html` is escaped, so users' text stays text. */
export interface Html {
  readonly markup: string;
}

type Content = Html | string | number | undefined | readonly Content[];

function render(content: Content): string {
  if (content === undefined) return '';
  if (typeof content !== 'object')
    return String(content).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
  return 'markup' in content ? content.markup : content.map(render).join('');
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: parts.map((part, index) => part + render(values[index])).join('') };
}

export function tableHtml({ header, rows, labels = 1 }: Table, caption: string): Html {
  const cell = (text: string, column: number): Html =>
    column < labels ? html`<th scope="row">${text}</th>` : html`<td>${text}</td>`;
  const heading = (text: string, column: number): Html =>
    html`<th scope="col" class="${column < labels ? 'label' : 'figure'}">${text}</th>`;
  return html`<div class="scrolls">
    <table>
      <caption>
        ${caption}
      </caption>
      <thead>
        <tr>
          ${header.map(heading)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map(cell)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

const style = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { line-height: 1.2; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
.notice { background: #fff6dd; border-left: 4px solid #e69f00; padding: 0.5rem 0.75rem; }
.side-by-side { display: flex; flex-wrap: wrap; gap: 1rem 2rem; }
.side-by-side > svg { flex: 1 1 20rem; height: auto; }
.side-by-side > svg:only-child { max-width: 32rem; }
.scrolls { overflow-x: auto; margin: 1rem 0; }
figure { margin: 1rem 0; }
figcaption, caption { color: #555; font-size: 0.9rem; text-align: left; }
caption { min-width: min(36rem, 85vw); }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.5rem; list-style: none; padding: 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.5rem; text-align: left; }
tbody th { font-weight: normal; white-space: nowrap; }
td, .figure { text-align: right; }
td { white-space: nowrap; }
thead { border-block: 1px solid #1a1a1a; }
tbody { border-bottom: 1px solid #1a1a1a; }
dt { font-weight: 600; margin-top: 0.5rem; }
dd { margin: 0; }
`;

/** A whole page, which needs nothing outside itself. */
export function page(title: string, body: Html): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title}</title>
        ${{ markup: `<style>${style}</style>` }}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`.markup;
}
