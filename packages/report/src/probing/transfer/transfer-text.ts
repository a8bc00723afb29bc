// The further test sets and the scores of `mathlens score`, for a terminal.
import { tableText } from '../../html/table.ts';
import type { ProbingResults } from '../../results/results.ts';
import type { ProbeScores } from '../../results/transfer.ts';
import { testSetExhibit, testSetNote, transferNote, transferTable } from './transfer-tables.ts';

export function transferText(results: ProbingResults): string[] {
  const { testSets = [] } = results;
  return testSets.map((set) => {
    const { caption, table, note } = testSetExhibit(set, results);
    return [caption, tableText(table), note, transferNote].join('\n');
  });
}

export function scoreText({ model, probes, testSet, ...scored }: ProbeScores): string {
  const table = transferTable([{ name: model, ...scored }], testSet);
  const seeds = probes > 1 ? [`The scores are means over the probes of ${probes} seeds.`] : [];
  return [tableText(table), '', testSetNote(testSet), transferNote, ...seeds].join('\n');
}
