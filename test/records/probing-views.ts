// The views of a probing experiment's record.
import { InputError } from '@mathlens/core/errors';
import { metrics, type ModelResult, type ProbingResults } from '@mathlens/report/results';
import { markdownText } from '../../packages/report/src/html/table-formats.ts';
import { figure } from '../../packages/report/src/html/table.ts';
import { pairedNote, probingNotices } from '../../packages/report/src/notes.ts';
import {
  chainNote,
  intervalNote,
  metricsNote,
  modelsOf,
  settingNote,
} from '../../packages/report/src/probing/captions.ts';
import { comparisonTable, controlTable } from '../../packages/report/src/probing/control-tables.ts';
import { extraTables } from '../../packages/report/src/probing/extra-tables.ts';
import { layerCurves, publishedCurves } from '../../packages/report/src/probing/layer-curves.ts';
import {
  bestTable,
  modelLabel,
  probedLayers,
} from '../../packages/report/src/probing/probing-tables.ts';
import { publishedFor } from '../../packages/report/src/probing/published-probing.ts';
import { upgraded } from '../../packages/report/src/results/upgrade.ts';
import type { ExperimentRecord } from './record.ts';
import { reportFigure, reportTable } from './report-parts.ts';
import { paragraphs, type View } from './views.ts';

const ofProbing =
  (view: View<ProbingResults>): View<ExperimentRecord> =>
  ({ results }, context) => {
    const { probing } = upgraded(results);
    if (!probing) throw new InputError('The run probes no model.');
    return view(probing, context);
  };

interface Column {
  heading: string;
  cell(layer: number): string;
}

/** A model's scores, and beside them its published ones. */
function layerColumns({ model, layers, best }: ModelResult): Column[] {
  const heading = modelLabel(model).replace(/^.*\//, '');
  function ours(at: number): string {
    const test = layers.find(({ layer }) => layer === at)?.test;
    if (!test) return '';
    const scores = metrics.map((metric) => {
      const score = figure(test[metric].mean);
      return best[metric]?.layer === at ? `**${score}**` : score;
    });
    return scores.join(' / ');
  }
  const curves = publishedFor(model)?.curves;
  if (!curves) return [{ heading, cell: ours }];
  function published(at: number): string {
    const scores = metrics.flatMap((metric) => curves![metric][at - 1] ?? []);
    // The paper gives four decimals, and rounding them again would misquote some.
    return scores.map((score) => score.toFixed(4)).join(' / ');
  }
  return [
    { heading, cell: ours },
    { heading: `${heading}, as published`, cell: published },
  ];
}

function layersTable({ models }: ProbingResults): string {
  const columns = models.flatMap(layerColumns);
  return reportTable({
    header: ['Layer', ...columns.map(({ heading }) => heading)],
    rows: probedLayers(models).map((layer) => [
      String(layer),
      ...columns.map(({ cell }) => cell(layer)),
    ]),
  });
}

function controlsTable(results: ProbingResults): string {
  const tables = results.models.flatMap(({ model, controls }) =>
    controls ? [{ name: modelLabel(model), ...controlTable(controls, results) }] : [],
  );
  return reportTable({
    header: ['Model', ...(tables[0]?.header ?? [])],
    labels: 2,
    rows: tables.flatMap(({ name, rows }) => rows.map((row, at) => [at === 0 ? name : '', ...row])),
  });
}

export const probingViews: Record<string, View<ExperimentRecord>> = {
  best: ofProbing((results) =>
    paragraphs(
      'Test scores at the layer that is best on dev.',
      reportTable(bestTable(results)),
      ...probingNotices(results).map(markdownText),
    ),
  ),
  layers: ofProbing((results) =>
    paragraphs(
      'Test UUAS / DSpr of each layer. Bold is best on dev. Published figures are moved up by one layer, to our numbering.',
      layersTable(results),
    ),
  ),
  controls: ofProbing((results) => paragraphs(controlsTable(results), intervalNote)),
  differences: ofProbing((results) =>
    paragraphs(reportTable(comparisonTable(results)), pairedNote),
  ),
  'other-probes': ofProbing((results) => {
    const tables = results.models.flatMap((model) => extraTables(model, results));
    if (tables.length === 0) throw new InputError('The run has no extra probes.');
    return paragraphs(
      ...tables.flatMap(({ caption, table }) => [`${markdownText(caption)}:`, reportTable(table)]),
    );
  }),
  'layers-figure': ofProbing((results, context) =>
    paragraphs(
      reportFigure(
        layerCurves(results),
        `Test UUAS and DSpr at each layer of ${modelsOf(results)}`,
        context,
      ),
      markdownText(
        `How much of the operator tree a probe reads from each layer. ${metricsNote} A ring marks the layer that is best on dev, and a band is the 95% interval. ${chainNote} ${settingNote(results)}`,
      ),
    ),
  ),
  'published-figure': ofProbing((results, context) =>
    reportFigure(
      publishedCurves(results),
      'UUAS and DSpr at each layer, with the curves that Reusch and Lehner (2022) give',
      context,
    ),
  ),
};
