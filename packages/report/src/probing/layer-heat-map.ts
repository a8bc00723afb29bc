import { figureHtml, type Figure } from '../html/figure.ts';
import { heatMap, narrowHeatMap } from '../html/heat-map.ts';
import type { Html } from '../html/html.ts';
import { metricsNote, modelsOf, settingNote } from './captions.ts';
import { metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { metrics, type ModelResult, type ProbingResults } from '../results/results.ts';

/** A map for each metric, with a row for each of `models`. */
export function layerMaps(
  models: ModelResult[],
  labelOf: typeof modelLabel,
): Pick<Figure, 'panels' | 'narrow' | 'wide'> {
  const columns = probedLayers(models);
  const maps = metrics.map((metric) => ({
    title: `Test ${metricNames[metric]}`,
    rows: models.map(({ model }) => labelOf(model)),
    columns: columns.map(String),
    columnLabel: 'Layer',
    cells: models.flatMap(({ layers, best }, row) =>
      layers.flatMap(({ layer, test }) => {
        const [value, framed] = [test[metric].mean, layer === best[metric]?.layer];
        return value === null ? [] : [{ row, column: columns.indexOf(layer), value, framed }];
      }),
    ),
  }));
  const filled = maps.filter(({ cells }) => cells.length > 0);
  return { panels: filled.map(heatMap), narrow: () => filled.map(narrowHeatMap), wide: true };
}

export const heatMapNote = (results: ProbingResults): string =>
  `Darker is better, and a frame marks the layer that is best on dev. Layer 0 is the embedding output. ${metricsNote} ${settingNote(results)}`;

export function layerHeatMap(results: ProbingResults): Html {
  return figureHtml({
    name: 'heat-map',
    caption: `Test scores of a structural probe at each layer of ${modelsOf(results)}. ${heatMapNote(results)}`,
    ...layerMaps(results.models, modelLabel),
  });
}
