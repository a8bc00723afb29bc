import { breakdownNames, resamples } from '@mathlens/probe/scores';
import { breakdownPlots } from './breakdown-plots.ts';
import {
  breakdownLabels,
  breakdownTable,
  comparisonTable,
  controlTable,
  marginTable,
} from './control-tables.ts';
import { extraCaption, extraTable } from './extra-tables.ts';
import { folded, html, type Html } from '../html/html.ts';
import { pairedNote } from '../notes.ts';
import { modelLabel } from './probing-tables.ts';
import type { Controls, ModelResult, ProbingResults } from '../results/results.ts';
import { modelFileNames, tableHtml } from '../html/table-html.ts';
import { count } from '../html/table.ts';

const mostUnfolded = 3;

function modelHtml({ model }: ModelResult, controls: Controls, name: string): Html {
  const label = `${modelLabel(model)} at layer ${controls.layer}`;
  const tables = breakdownNames.map((by) =>
    tableHtml(
      `by-${by}-${name}`,
      breakdownTable(controls, by),
      `${label}, by ${by === 'length' ? 'length' : breakdownLabels[by].toLowerCase()}`,
    ),
  );
  return html`${tableHtml(`controls-${name}`, controlTable(controls), `${label}, and its controls. The margin is the model’s UUAS less that of the row.`)}
  ${folded(`The breakdowns of ${modelLabel(model)}`, false, html`<div class="side-by-side">${tables}</div>`)}`;
}

export function controlsHtml(results: ProbingResults): Html | undefined {
  const { models, comparisons, sample } = results;
  if (!comparisons) return undefined;
  const names = modelFileNames(models);
  const each = models.map((result, at) => {
    const tables = result.controls && modelHtml(result, result.controls, names[at]!);
    return models.length > mostUnfolded ? folded(modelLabel(result.model), false, tables) : tables;
  });
  const between = tableHtml('comparisons', comparisonTable(comparisons), pairedNote);
  return html` <p>
      A score shows structure only as far as it beats what needs none. Brackets hold 95% intervals,
      from ${count(resamples)} resamples of the test formulas.
    </p>
    <dl>
      <dt>Same model, untrained</dt>
      <dd>Its architecture and tokenizer with random weights, at its own best layer.</dd>
      <dt>Embedding layer</dt>
      <dd>Layer 0, which knows each token and its position, but no context.</dd>
      <dt>Variables renamed</dt>
      <dd>
        The same probes on the test formulas with other letters, which changes
        ${count(sample.renamed ?? 0)} of ${count(sample.sizes.test)}. A small margin is good here.
      </dd>
      <dt>Control task</dt>
      <dd>
        A probe of the same layer on meaningless trees, which it can only memorise. This margin is
        the selectivity.
      </dd>
      <dt>Not neighbours</dt>
      <dd>Only the gold edges that pass over another token, of which the chain finds none.</dd>
    </dl>
    ${tableHtml('margins', marginTable(models), 'Test UUAS at each model’s best layer, and its margin over each control.')}
    ${breakdownPlots(results)}
    <h3>Each model</h3>
    ${each}
    ${
      between &&
      html`<h3>Between models</h3>
        ${models.length > mostUnfolded ? folded('Every two models', false, between) : between}`
    }`;
}

export function extraProbesHtml({ models }: ProbingResults): Html | undefined {
  const names = modelFileNames(models);
  const tables = models.flatMap((result, at) =>
    result.extraProbes
      ? [
          tableHtml(
            `other-probes-${names[at]}`,
            extraTable(result, result.extraProbes),
            extraCaption(result, result.extraProbes),
          ),
        ]
      : [],
  );
  if (tables.length === 0) return undefined;
  const has = (probe: 'parser' | 'depth'): boolean =>
    models.some(({ extraProbes }) => extraProbes?.[probe]);
  return html`<h3>Other probes</h3>
    <p>
      ${has('parser') && 'The parser loss asks only that the gold tree be the shortest.'}
      ${has('depth') && 'A depth probe reads each token’s depth: Root is the share of roots found, NSpr the rank correlation of the depths, and Directed the share of tokens that get their head from the distance and depth probes together.'}
    </p>
    <div class="side-by-side">${tables}</div>`;
}
