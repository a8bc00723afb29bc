import { stringify } from 'csv-stringify/sync';
import { printable } from './html.ts';
import type { Table } from './table.ts';

const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

/** A spreadsheet would run a cell that begins like a formula, so such text gets an apostrophe. */
export function csvText(records: readonly object[]): string {
  return stringify([...records], { header: true, escape_formulas: true });
}

/** A figure that stands alone in its cell is written as a number, which needs no apostrophe. */
export function tableCsv({ header, rows, labels = 1 }: Table): string {
  const value = (cell: string, column: number): string | number =>
    column >= labels && /^[-+]?\d[\d,]*(\.\d+)?$/.test(cell)
      ? Number(cell.replaceAll(',', ''))
      : cell;
  return stringify([header, ...rows.map((row) => row.map(value))], { escape_formulas: true });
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
