// Lays a run's summary out, so that it fits a terminal.
import type { Summary } from '@mathlens/report/text';
import { wrapAnsi } from 'fast-wrap-ansi';

/** A pipe has neither. */
interface Size {
  columns?: number;
  rows?: number;
}

/** The line that sums the run up, and the shell's prompt. */
const otherRows = 2;

/** Where the findings would scroll off the screen, only their claims are given. `places` comes last. */
export function summaryText(
  { findings, table, notes }: Summary,
  places: string,
  { columns, rows }: Size,
): string {
  // A terminal would break a line within a word or a figure.
  const wrapped = (text: string, indent = ''): string =>
    columns ? wrapAnsi(text, columns - indent.length).replaceAll('\n', `\n${indent}`) : text;
  function textWith(items: string[]): string {
    const list = items.map((item) => `- ${wrapped(item, '  ')}`);
    const blocks = [list, [table, ...notes.map((note) => wrapped(note))], [places]];
    return blocks
      .filter((block) => block.length > 0)
      .map((block) => block.join('\n'))
      .join('\n\n');
  }
  const whole = textWith(findings.map((sentences) => sentences.join(' ').trimEnd()));
  const fits = !rows || whole.split('\n').length + otherRows <= rows;
  return fits ? whole : textWith(findings.map(([claim]) => claim));
}
