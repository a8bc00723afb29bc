// What a view of a record is, and the Markdown that the views share.
import { count } from '../../packages/report/src/html/table.ts';
import type { Run } from './provenance.ts';
import type { BenchTable } from './record.ts';

export interface ViewContext {
  /** What follows the view's name in its marker, split at commas. */
  args: string[];
  /** Keeps a figure under `docs/figures/`, and returns its address from the page. */
  saveFigure(name: string, svg: string): string;
}

/** Makes the Markdown that stands between two markers. */
export type View<Of> = (record: Of, context: ViewContext) => string;

export const paragraphs = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

/** Its cells are Markdown already. */
export function markdownTable({ header, rows }: Omit<BenchTable, 'title'>): string {
  const line = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => String(cell).replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** One sentence on how a run was made. */
export function runSentence({
  command,
  commit,
  dirty,
  date,
  seconds,
  machine,
  tasks,
}: Run): string {
  const { processor, cores, gpus = [], node } = machine;
  const hardware = [`${cores} ${cores === 1 ? 'core' : 'cores'} of ${processor}`, ...gpus];
  const changes = dirty ? ' with uncommitted changes' : '';
  const cached = tasks?.cached
    ? ` That leaves out ${count(tasks.cached)} of its ${count(tasks.all)} tasks, which came from the cache.`
    : '';
  return `\`${command}\` took ${duration(seconds)} on ${hardware.join(' and ')}, with Node ${node}, on ${date.slice(0, 10)} at commit \`${commit.slice(0, 7)}\`${changes}.${cached}`;
}
