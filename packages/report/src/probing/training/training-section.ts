import { figureHtml } from '../../html/figure.ts';
import { folded, html, type Html } from '../../html/html.ts';
import { modelFileNames, tableHtml } from '../../html/table-html.ts';
import { stepNote } from '../../notes.ts';
import type { PremiseResults } from '../../results/premise-results.ts';
import type { ModelResult, ProbingResults } from '../../results/results.ts';
import { hasSteps, stepsOf } from '../../results/steps.ts';
import { scoresNote } from '../captions.ts';
import { heatMapNote, layerMaps } from '../layer-heat-map.ts';
import { trainingCurves } from './training-curves.ts';
import { stepTable } from './training-tables.ts';

function runHtml(run: ModelResult, name: string, results: ProbingResults): Html {
  const maps = figureHtml({
    name: `steps-${name}`,
    caption: `Test scores of a structural probe at each layer and training step of ${run.model.name}. ${heatMapNote(results)}`,
    ...layerMaps(stepsOf(run), ({ step }) => `step ${step}`),
  });
  return html`${tableHtml(`steps-${name}`, stepTable(run, results), `Test scores of a structural probe over the training of ${run.model.name}. ${stepNote(run)} ${scoresNote(results)}`)}
  ${folded(`Every layer at every step of ${run.model.name}`, false, maps)}`;
}

export function trainingHtml(results: ProbingResults, premises?: PremiseResults): Html | undefined {
  const { models } = results;
  if (!models.some(hasSteps)) return undefined;
  const names = modelFileNames(models);
  // A neural premise model's curves have the same name.
  const isTaken = premises?.models.some(({ training }) => training);
  return html`<p>
      Each step has probes of its own, trained and scored on the same formulas. The sections below
      show a run at its last step, and the CSV files hold every step.
    </p>
    ${trainingCurves(results, isTaken ? 'training-steps' : 'training')}
    ${models.map((run, at) => hasSteps(run) && runHtml(run, names[at]!, results))}`;
}
