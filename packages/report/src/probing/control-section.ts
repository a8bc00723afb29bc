import { breakdownNames } from '@mathlens/probe/scores';
import { breakdownPlots } from './breakdown-plots.ts';
import {
  breakdownLabels,
  breakdownTable,
  comparisonTable,
  controlTable,
  controlWords,
  marginTable,
} from './control-tables.ts';
import {
  chainNote,
  dataNote,
  intervalNote,
  metricsNote,
  settingNote,
  uuasNote,
} from './captions.ts';
import { selectivityNote, selectivityTable } from './selectivity.ts';
import { extraTables } from './extra-tables.ts';
import { folded, html, type Html } from '../html/html.ts';
import { pairedNote } from '../notes.ts';
import { modelLabel } from './probing-tables.ts';
import type { Controls, ModelResult, ProbingResults } from '../results/results.ts';
import { modelFileNames, tableHtml } from '../html/table-html.ts';

const mostUnfolded = 3;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Says what each of these controls is. */
const controlsNote = (results: ProbingResults, names: string[]): string =>
  controlWords(results)
    .filter(({ name }) => names.includes(name))
    .flatMap(({ name, label = name, explanation }) =>
      explanation ? `${capitalised(label)}: ${explanation}` : [],
    )
    .concat(chainNote)
    .join(' ');

function modelHtml(
  { model }: ModelResult,
  controls: Controls,
  name: string,
  results: ProbingResults,
): Html {
  const label = `${modelLabel(model)} at layer ${controls.layer}`;
  const tables = breakdownNames.map((by) =>
    tableHtml(
      `by-${by}-${name}`,
      breakdownTable(controls, by),
      `Test UUAS of ${label}, by ${by === 'length' ? 'length' : breakdownLabels[by].toLowerCase()}.`,
      `${uuasNote} Untrained is the same model with random weights. ${chainNote} ${settingNote(results)}`,
    ),
  );
  const context = `${metricsNote} “Not neighbours” counts only edges that pass over a token. ${controlsNote(
    results,
    controls.against.map((one) => one.name),
  )} ${settingNote(results)}`;
  return html`${tableHtml(`controls-${name}`, controlTable(controls, results), `Test scores of ${label}, which is best on dev, and of its controls. The margin is the model’s UUAS less that of the row. ${intervalNote}`, context)}
  ${folded(`The breakdowns of ${modelLabel(model)}`, false, html`<div class="side-by-side">${tables}</div>`)}`;
}

export function comparisonsHtml(results: ProbingResults): Html | undefined {
  const caption = `The first model’s test scores less the second’s. ${intervalNote} ${pairedNote}`;
  const table = tableHtml(
    'comparisons',
    comparisonTable(results),
    caption,
    `${metricsNote} ${settingNote(results)}`,
  );
  return (
    table &&
    html`<h3>Between models</h3>
      ${results.models.length > mostUnfolded ? folded('Every two models', false, table) : table}`
  );
}

export function controlsHtml(results: ProbingResults): Html | undefined {
  const { models } = results;
  if (!models.some(({ controls }) => controls)) return undefined;
  const names = modelFileNames(models);
  const each = models.map((result, at) => {
    const tables = result.controls && modelHtml(result, result.controls, names[at]!, results);
    return models.length > mostUnfolded ? folded(modelLabel(result.model), false, tables) : tables;
  });
  const ran = controlWords(results).filter(
    ({ name }) => !models.every(({ notRun }) => notRun?.some((left) => left.name === name)),
  );
  const explanations = ran.map(
    ({ name, label = name, explanation }) =>
      explanation &&
      html`<dt>${capitalised(label)}</dt>
        <dd>${explanation}</dd> `,
  );
  const inMargins = ran.map(({ name }) => name).filter((name) => name !== 'controlTask');
  return html` <p>
      A score shows structure only as far as it beats what needs none. ${intervalNote}
    </p>
    <dl>
      ${explanations}
      <dt>Not neighbours</dt>
      <dd>Only the gold edges that pass over another token, of which the chain finds none.</dd>
    </dl>
    ${tableHtml('margins', marginTable(results), 'Test UUAS at the layer of each model that is best on dev, and its margin over each control.', `${uuasNote} ${controlsNote(results, inMargins)} ${settingNote(results)}`)}
    ${tableHtml('selectivity', selectivityTable(results), `Selectivity on the test set, at the layer that is best on dev, beside that of the same model with random weights. ${selectivityNote}`, `${intervalNote} ${uuasNote} ${settingNote(results)}`)}
    ${breakdownPlots(results)}
    <h3>Each model</h3>
    ${each}`;
}

export function extraProbesHtml(results: ProbingResults): Html | undefined {
  const { models, studies = [] } = results;
  const names = modelFileNames(models);
  /** What the studies of one table are. */
  function context(file: string, { studies: views = [] }: ModelResult): string {
    const own = views.filter(({ table, rows }) =>
      table ? table.csv === `${file}.csv` : rows && file === 'other-probes',
    );
    const words = studies.filter(({ name }) => own.some((view) => view.name === name));
    return [
      ...words.flatMap(({ explanation }) => explanation ?? []),
      metricsNote,
      dataNote(results),
    ].join(' ');
  }
  const tables = models.flatMap((result, at) =>
    extraTables(result, results).map(({ name, table, caption }) =>
      tableHtml(`${name}-${names[at]}`, table, `${caption}.`, context(name, result)),
    ),
  );
  if (tables.length === 0) return undefined;
  const explanations = studies.flatMap(({ kind, explanation }) =>
    kind === 'extraProbe' && explanation ? [explanation] : [],
  );
  return html`<h3>Other probes</h3>
    <p>${explanations.join(' ')}</p>
    <div class="side-by-side">${tables}</div>`;
}
