// A comparison of two results as Markdown, for a terminal or a pull request.
import { markdownText } from '../html/table-formats.ts';
import { isShared, type Change, type ResultsComparison } from './comparison.ts';

function headline({
  changes,
  tolerance,
  failed,
  incomparable,
  significant,
}: ResultsComparison): string {
  if (incomparable)
    return '**Failed**: the runs differ in their data or their input settings, so their figures measure other things. To judge them all the same, give `--allow-different`.';
  const words: Partial<Record<Change['verdict'], string>> = {
    unclear: 'beyond it but not significantly',
    within: 'within it',
  };
  const counts = (['worse', 'better', 'missing', 'new', 'unclear', 'within'] as const).flatMap(
    (verdict) => {
      const { length } = changes.filter((change) => change.verdict === verdict);
      return length > 0 ? [`${length} ${words[verdict] ?? verdict}`] : [];
    },
  );
  const corrected = significant
    ? ` The intervals hold together at 95%, over ${changes.filter(isShared).length} figures.`
    : '';
  return `**${failed ? 'Failed' : 'Passed'}** at a tolerance of ${tolerance}: ${counts.join(', ')}.${corrected}`;
}

export function comparisonMarkdown(comparison: ResultsComparison): string {
  const { changes, cautions, incomparable, significant } = comparison;
  const shown = (value: number | undefined): string => value?.toFixed(4) ?? '';
  const signed = (value: number): string => `${value > 0 ? '+' : ''}${shown(value)}`;
  const marked = (verdict: Change['verdict']): string =>
    verdict === 'within' ? '' : verdict === 'unclear' ? 'not significant' : `**${verdict}**`;
  type Column = [heading: string, rule: string, cell: (change: Change) => string];
  const intervals: Column = [
    'Interval',
    '--:',
    ({ interval }) => (interval ? `${signed(interval.low)} to ${signed(interval.high)}` : ''),
  ];
  const verdicts: Column = ['Verdict', '---', ({ verdict }) => marked(verdict)];
  const columns: Column[] = [
    ['Model', '---', ({ model }) => markdownText(model)],
    ['Test figure', '---', ({ figure }) => markdownText(figure)],
    ['Base', '--:', ({ base }) => shown(base)],
    ['New', '--:', ({ next }) => shown(next)],
    ['Difference', '--:', (one) => (isShared(one) ? signed(one.next! - one.base!) : '')],
    ...(incomparable ? [] : significant ? [intervals, verdicts] : [verdicts]),
  ];
  const table = [
    columns.map(([heading]) => heading),
    columns.map(([, rule]) => rule),
    ...changes.map((change) => columns.map(([, , cell]) => cell(change))),
  ];
  return [
    headline(comparison),
    ...cautions.map(markdownText),
    table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
  ].join('\n\n');
}
