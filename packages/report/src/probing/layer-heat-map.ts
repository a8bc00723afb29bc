import { figureHtml } from '../html/figure.ts';
import { heatMap } from '../html/heat-map.ts';
import type { Html } from '../html/html.ts';
import { metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { metrics, type ProbingResults } from '../results/results.ts';

export function layerHeatMap({ models }: ProbingResults): Html {
  const columns = probedLayers(models);
  const maps = metrics.map((metric) => ({
    title: `Test ${metricNames[metric]}`,
    rows: models.map(({ model }) => modelLabel(model)),
    columns: columns.map(String),
    columnLabel: 'Layer',
    cells: models.flatMap(({ layers, best }, row) =>
      layers.flatMap(({ layer, test }) => {
        const [value, framed] = [test[metric].mean, layer === best[metric]?.layer];
        return value === null ? [] : [{ row, column: columns.indexOf(layer), value, framed }];
      }),
    ),
  }));
  return figureHtml({
    name: 'heat-map',
    caption:
      'Each model at each layer. Darker is better. A frame marks the layer that is best on dev.',
    panels: maps.filter(({ cells }) => cells.length > 0).map(heatMap),
    wide: true,
  });
}
