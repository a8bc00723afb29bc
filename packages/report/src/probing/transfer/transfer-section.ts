// The report's section on the further test sets.
import { html, type Html } from '../../html/html.ts';
import { modelFileNames, tableHtml } from '../../html/table-html.ts';
import type { ProbingResults } from '../../results/results.ts';
import { metricsNote, chainNote, settingNote } from '../captions.ts';
import { testSetExhibit, transferNote } from './transfer-tables.ts';

export function transferHtml(results: ProbingResults): Html | undefined {
  const { testSets = [] } = results;
  if (testSets.length === 0) return undefined;
  const names = modelFileNames(testSets.map(({ name }) => ({ model: { name } })));
  const tables = testSets.map((set, at) => {
    const { caption, table, note } = testSetExhibit(set, results);
    const context = `${transferNote} ${metricsNote} ${chainNote} ${settingNote(results)}`;
    return (
      tableHtml(`transfer-${names[at]}`, table, `${caption}. ${note}`, context) ??
      html`<p>No model has scores on the test set “${set.name}”. ${note}</p>`
    );
  });
  return html`<p>
      The same probes, with no further training, on other formulas. A set's lengths change what any
      method scores, so read each against its own chain baseline. ${transferNote}
    </p>
    ${tables}`;
}
