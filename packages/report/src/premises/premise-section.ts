import { folded, html, type Html } from '../html/html.ts';
import { f1Note, libraryNote, pairsNote, rankingMetricsNote, rankingNote } from '../notes.ts';
import { examplesHtml } from './premise-examples.ts';
import { mathShareCurves, trainingCurves, transferMatrices } from './premise-plots.ts';
import type { PremiseResults } from '../results/premise-results.ts';
import {
  f1Table,
  hasPairs,
  pairTable,
  rankingTable,
  settingLabel,
  transferTable,
} from './premise-tables.ts';
import { tableHtml } from '../html/table-html.ts';

function ranking(results: PremiseResults): Html | undefined {
  const tables = (['all', 'neverCited'] as const)
    .map((premises) => ({
      name: premises === 'all' ? 'ranking' : 'ranking-never-cited',
      table: rankingTable(results, premises),
      note: rankingNote(results, premises),
    }))
    .filter(({ table }) => table.rows.length > 0);
  if (tables.length === 0) return undefined;
  return html`<h3>Ranking the whole library</h3>
    ${tables.map(({ name, table, note }) => tableHtml(name, table, note, rankingMetricsNote(results)))}`;
}

function transfer(results: PremiseResults): Html | undefined {
  const table = transferTable(results);
  if (table.rows.length === 0) return undefined;
  return html`<h3>From one topic to another</h3>
    <p>
      The paper's topic splits were not published. These are approximate: the rows whose conjecture
      has the topic in a later extraction of ProofWiki.
    </p>
    ${transferMatrices(results)}
    ${tableHtml('transfer', table, 'Test F1 with random-1 negatives. The epoch and the threshold are chosen on the topic trained on.', libraryNote(results))}`;
}

export function premisesHtml(results: PremiseResults): Html {
  if (!hasPairs(results)) {
    return html`<p>
        A model ranks the library's statements by how likely the proof of a conjecture is to use
        them. Intervals come from resampling the conjectures.
      </p>
      ${ranking(results)} ${examplesHtml(results)}`;
  }
  const { settings } = results;
  const models = results.models.filter(({ pairs }) => pairs.length > 0);
  // The setting that the plots show.
  const first = (models.find(({ training }) => training) ?? models[0]!).pairs[0]!.setting;
  const each = settings.map((setting) =>
    tableHtml(
      `pairs-${setting.name}`,
      pairTable(results, setting.name),
      `${settingLabel(results, setting)}: test scores, with 95% intervals.`,
      pairsNote(results),
    ),
  );
  return html`<p>
      A model says whether a statement is used in the proof of a conjecture. Negatives are
      statements that are not: random ones, or ones that resemble a true premise. Intervals come
      from resampling the conjectures, and leave out the variation between training seeds.
    </p>
    ${tableHtml('f1', f1Table(results), `Test F1 of each model. ${f1Note(results)}`, pairsNote(results))}
    ${folded('Precision, recall and intervals in each setting', settings.length === 1, each)}
    ${trainingCurves(results, first)} ${mathShareCurves(results, first)} ${ranking(results)}
    ${transfer(results)} ${examplesHtml(results)}`;
}
