import { breakdownNames, resamples } from '@mathlens/probe/scores';
import { breakdownPlots } from './breakdown-plots.ts';
import {
  breakdownLabels,
  breakdownTable,
  comparisonTable,
  controlTable,
  controlWords,
  marginTable,
} from './control-tables.ts';
import { extraTables } from './extra-tables.ts';
import { folded, html, type Html } from '../html/html.ts';
import { pairedNote } from '../notes.ts';
import { modelLabel } from './probing-tables.ts';
import type { Controls, ModelResult, ProbingResults } from '../results/results.ts';
import { modelFileNames, tableHtml } from '../html/table-html.ts';
import { count } from '../html/table.ts';

const mostUnfolded = 3;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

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
      `${label}, by ${by === 'length' ? 'length' : breakdownLabels[by].toLowerCase()}`,
    ),
  );
  return html`${tableHtml(`controls-${name}`, controlTable(controls, results), `${label}, and its controls. The margin is the model’s UUAS less that of the row.`)}
  ${folded(`The breakdowns of ${modelLabel(model)}`, false, html`<div class="side-by-side">${tables}</div>`)}`;
}

export function controlsHtml(results: ProbingResults): Html | undefined {
  const { models, comparisons } = results;
  if (!comparisons) return undefined;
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
  const between = tableHtml('comparisons', comparisonTable(results), pairedNote);
  return html` <p>
      A score shows structure only as far as it beats what needs none. Brackets hold 95% intervals,
      from ${count(resamples)} resamples of the test formulas.
    </p>
    <dl>
      ${explanations}
      <dt>Not neighbours</dt>
      <dd>Only the gold edges that pass over another token, of which the chain finds none.</dd>
    </dl>
    ${tableHtml('margins', marginTable(results), 'Test UUAS at each model’s best layer, and its margin over each control.')}
    ${breakdownPlots(results)}
    <h3>Each model</h3>
    ${each}
    ${
      between &&
      html`<h3>Between models</h3>
        ${models.length > mostUnfolded ? folded('Every two models', false, between) : between}`
    }`;
}

export function extraProbesHtml(results: ProbingResults): Html | undefined {
  const { models, studies = [] } = results;
  const names = modelFileNames(models);
  const tables = models.flatMap((result, at) =>
    extraTables(result, results).map(({ name, table, caption }) =>
      tableHtml(`${name}-${names[at]}`, table, caption),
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
