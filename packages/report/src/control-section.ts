import { breakdownNames, resamples } from '@mathlens/probe/scores';
import {
  breakdownLabels,
  breakdownTable,
  comparisonTable,
  controlTable,
} from './control-tables.ts';
import { extraCaption, extraTable } from './extra-tables.ts';
import { html, tableHtml, type Html } from './html.ts';
import { modelLabel } from './probing-tables.ts';
import type { Controls, ModelResult, ProbingResults } from './results.ts';
import { count, tableText } from './table.ts';

const pairedNote =
  'Paired by test formula, each model at its best layer. No p is corrected for the number of pairs.';

function modelHtml({ model }: ModelResult, controls: Controls): Html {
  const tables = breakdownNames.map((by) =>
    tableHtml(
      breakdownTable(controls, by),
      `By ${by === 'length' ? 'length' : breakdownLabels[by].toLowerCase()}`,
    ),
  );
  return html`<h4>${modelLabel(model)}</h4>
    ${tableHtml(controlTable(controls), 'The margin is the model’s UUAS less that of the row.')}
    <div class="side-by-side">${tables}</div>`;
}

export function controlsHtml({ models, comparisons, sample }: ProbingResults): Html | undefined {
  if (!comparisons) return undefined;
  return html`<h3>Controls</h3>
    <p>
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
    ${models.map((result) => result.controls && modelHtml(result, result.controls))}
    ${
      comparisons.length > 0
        ? html`<h3>Between models</h3>
            ${tableHtml(comparisonTable(comparisons), pairedNote)}`
        : undefined
    }`;
}

export function extraProbesHtml({ models }: ProbingResults): Html | undefined {
  const tables = models.flatMap((result) =>
    result.extraProbes
      ? [
          tableHtml(
            extraTable(result, result.extraProbes),
            extraCaption(result, result.extraProbes),
          ),
        ]
      : [],
  );
  if (tables.length === 0) return undefined;
  return html`<h3>Other probes</h3>
    <p>
      The parser loss asks only that the gold tree be the shortest. A depth probe reads each token’s
      depth: Root is the share of roots found, NSpr the rank correlation of the depths, and Directed
      the share of tokens that get their head from the distance and depth probes together.
    </p>
    <div class="side-by-side">${tables}</div>`;
}

export function controlsText({ models, comparisons = [] }: ProbingResults): string[] {
  const tables = models.flatMap((result) => {
    const { model, controls, extraProbes } = result;
    return [
      controls &&
        `Controls of ${modelLabel(model)}, with 95% intervals\n${tableText(controlTable(controls, false))}`,
      extraProbes &&
        `${extraCaption(result, extraProbes)}\n${tableText(extraTable(result, extraProbes))}`,
    ].filter((table) => table !== undefined);
  });
  // More pairs than these are for the report.
  if (comparisons.length === 0 || comparisons.length > 10) return tables;
  return [...tables, `${tableText(comparisonTable(comparisons))}\n${pairedNote}`];
}
