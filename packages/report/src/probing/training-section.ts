import { figureHtml } from '../html/figure.ts';
import { folded, html, type Html } from '../html/html.ts';
import { modelFileNames, tableHtml } from '../html/table-html.ts';
import { stepNote } from '../notes.ts';
import type { ModelResult, ProbingResults } from '../results/results.ts';
import { hasSteps, stepsOf } from '../results/steps.ts';
import { layerMaps } from './layer-heat-map.ts';
import { trainingCurves } from './training-curves.ts';
import { stepTable } from './training-tables.ts';

function runHtml(run: ModelResult, name: string, results: ProbingResults): Html {
  const maps = figureHtml({
    name: `steps-${name}`,
    caption: `Each step of ${run.model.name} at each layer. Darker is better. A frame marks the layer that is best on dev.`,
    panels: layerMaps(stepsOf(run), ({ step }) => `step ${step}`),
    wide: true,
  });
  return html`${tableHtml(`steps-${name}`, stepTable(run, results), `${run.model.name} over training. ${stepNote(run)}`)}
  ${folded(`Every layer at every step of ${run.model.name}`, false, maps)}`;
}

export function trainingHtml(results: ProbingResults): Html | undefined {
  const { models } = results;
  if (!models.some(hasSteps)) return undefined;
  const names = modelFileNames(models);
  return html`<p>
      Each step has probes of its own, trained and scored on the same formulas. The sections below
      show a run at its last step, and the CSV files hold every step.
    </p>
    ${trainingCurves(results)}
    ${models.map((run, at) => hasSteps(run) && runHtml(run, names[at]!, results))}`;
}
