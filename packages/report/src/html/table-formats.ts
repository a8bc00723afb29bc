import { stringify } from 'csv-stringify/sync';
import { printable } from './html.ts';
import type { Table } from './table.ts';

const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

/** The rows of a CSV file. One that can be empty names its columns, so that it still has a header. */
export type Records = readonly object[] & { columns?: string[] };

export const withColumns = (blank: object, records: object[]): Records =>
  Object.assign(records, { columns: Object.keys(blank) });

/** A spreadsheet would run a cell that begins like a formula, so such text gets an apostrophe. */
export function csvText(records: Records): string {
  const keys = new Set([...records.flatMap(Object.keys), ...(records.columns ?? [])]);
  return stringify([...records], { header: true, columns: [...keys], escape_formulas: true });
}

const number = String.raw`[-+]?\d[\d,]*(?:\.\d+)?`;
/** The forms `* 0.5 ± 0.1`, `+0.5 [0.4, 0.6]` and `0.5 (0.4–0.6)`, and any part of them. */
const figureCell = new RegExp(
  String.raw`^(?<chosen>\* )?(?<value>${number})(?: ± (?<sd>${number}))?(?: [[(](?<low>${number})(?:, |–)(?<high>${number})[\])])?$`,
);
const suffixes = { value: '', sd: ' sd', low: ' low', high: ' high', chosen: ' best on dev' };

/** A column of figures as a column for each kind of number that its cells hold, with their headings. */
function numberColumns(heading: string, cells: string[]): (string | number)[][] {
  const parsed = cells.map((cell) => figureCell.exec(cell)?.groups);
  const held = Object.entries(suffixes).filter(
    ([part]) => part === 'value' || parsed.some((parts) => parts?.[part]),
  );
  return held.map(([part, suffix]) => [
    heading + suffix,
    ...parsed.map((parts, row) => {
      if (!parts) return part === 'value' && cells[row] !== 'n/a' ? cells[row]! : '';
      if (part === 'chosen') return Number(Boolean(parts.chosen));
      return parts[part] === undefined ? '' : Number(parts[part].replaceAll(',', ''));
    }),
  ]);
}

/** Figures are written as numbers, which a program can read and which need no apostrophe. */
export function tableCsv({ header, rows, labels = 1 }: Table): string {
  const columns = header.flatMap((heading, column) => {
    const cells = rows.map((row) => row[column]!);
    return column < labels ? [[heading, ...cells]] : numberColumns(heading, cells);
  });
  const lines = [header, ...rows].map((_, line) => columns.map((column) => column[line]));
  return stringify(lines, { escape_formulas: true });
}

export const markdownText = (text: string): string =>
  oneLine(text).replace(/[\\`*_[\]<>|&$~#]/g, '\\$&');

export function tableMarkdown({ header, rows, labels = 1 }: Table, caption: string): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const [head, ...body] = [header, ...rows].map((row) => line(row.map(markdownText)));
  const rule = line(header.map((_, column) => (column < labels ? ':--' : '--:')));
  return [markdownText(caption), '', head, rule, ...body, ''].join('\n');
}

const latexFor: Record<string, string> = {
  ...Object.fromEntries([...'&%$#_{}'].map((c) => [c, `\\${c}`])),
  // At the start of a row, these would belong to the `\\` before it.
  '[': '{[}',
  '*': '{*}',
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '`': '{`}',
  '±': '$\\pm$',
  '†': '$^\\dagger$',
  '–': '--',
  '’': "'",
  '“': '``',
  '”': "''",
};

/** Two hyphens are parted, or they would be set as a dash. */
const latex = (text: string): string =>
  oneLine(text).replace(/-(?=-)|[^-]/gu, (c) => (c === '-' ? '-{}' : (latexFor[c] ?? c)));

/** A float for `\input`, which needs only booktabs. With graphicx too, it shrinks to fit the line. */
export function tableLatex(table: Table, caption: string, name: string): string {
  const { header, rows, labels = 1 } = table;
  const signed = (text: string): string => latex(text).replace(/(?<![\w-])-(?=\d)/g, '$$-$$');
  const line = (row: string[]): string =>
    `    ${row.map((cell, column) => (column < labels ? latex : signed)(cell)).join(' & ')} \\\\`;
  return [
    '\\begin{table}',
    '  \\centering',
    `  \\caption{${latex(caption)}}`,
    `  \\label{tab:${name}}`,
    '  \\providecommand{\\resizebox}[3]{#3}',
    '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `  \\begin{tabular}{${header.map((_, column) => (column < labels ? 'l' : 'r')).join('')}}`,
    '    \\toprule',
    line(header),
    '    \\midrule',
    ...rows.map(line),
    '    \\bottomrule',
    '  \\end{tabular}}',
    '\\end{table}',
    '',
  ].join('\n');
}

/** A float for `\input`, which needs graphicx. Its path is from the folder that holds `figures/`. */
export function figureLatex(caption: string, name: string): string {
  return [
    '\\begin{figure}',
    '  \\centering',
    `  \\includegraphics[width=\\ifdim\\linewidth<3.25in \\linewidth\\else 3.25in\\fi, height=0.75\\textheight, keepaspectratio]{figures/${name}.pdf}`,
    `  \\caption{${latex(caption)}}`,
    `  \\label{fig:${name}}`,
    '\\end{figure}',
    '',
  ].join('\n');
}
