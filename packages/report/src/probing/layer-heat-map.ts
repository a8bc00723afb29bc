import type { Drawing } from '../html/drawing.ts';
import { figureHtml } from '../html/figure.ts';
import { heatMap } from '../html/heat-map.ts';
import type { Html } from '../html/html.ts';
import { metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { metrics, type ModelResult, type ProbingResults } from '../results/results.ts';

/** A map for each metric, with a row for each of `models`. */
export function layerMaps(models: ModelResult[], labelOf: typeof modelLabel): Drawing[] {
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
  return maps.filter(({ cells }) => cells.length > 0).map(heatMap);
}

export function layerHeatMap({ models }: ProbingResults): Html {
  return figureHtml({
    name: 'heat-map',
    caption:
      'Each model at each layer. Darker is better. A frame marks the layer that is best on dev.',
    panels: layerMaps(models, modelLabel),
    wide: true,
  });
}
