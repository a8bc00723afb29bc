import { scoresNote } from './captions.ts';
import { comparisonsHtml, extraProbesHtml } from './control-section.ts';
import { folded, html, type Html } from '../html/html.ts';
import { layerCurves, publishedCurves } from './layer-curves.ts';
import { layerHeatMap } from './layer-heat-map.ts';
import { scoreNote } from '../notes.ts';
import { bestTable, hasPublished, layerTable, modelLabel } from './probing-tables.ts';
import type { ProbingResults } from '../results/results.ts';
import { modelFileNames, tableHtml } from '../html/table-html.ts';

const publishedNote =
  ' Published scores are from Reusch and Lehner (2022). They used another sample, from ARQMath, and another parser’s trees, so compare the order of the models rather than the figures.';

export function probingHtml(results: ProbingResults): Html {
  const { models } = results;
  const names = modelFileNames(models);
  const tables = models.map((result, at) =>
    tableHtml(
      `layers-${names[at]}`,
      layerTable(result, results),
      `Test scores at each layer of ${modelLabel(result.model)}.`,
      `Layer 0 is the embedding output, and a star marks the layer that is best on dev. ${scoresNote(results)}`,
    ),
  );
  return html`<p>
      A probe learns to read tree distances from a layer's token vectors. UUAS is the share of tree
      edges that it recovers. DSpr is the rank correlation of its distances with the true ones. The
      chain baseline links each token to the next, with no model.
    </p>
    ${tableHtml('best-layers', bestTable(results), `Test scores of a structural probe at each model’s best layer, which is chosen on dev. ${scoresNote(results)}${hasPublished(models) ? publishedNote : ''}`)}
    ${layerCurves(results)} ${layerHeatMap(results)} ${publishedCurves(results)}
    ${folded(
      'The scores of all layers',
      false,
      html`<p>${scoreNote(results)} A star marks the layer that is best on dev.</p>
        <div class="side-by-side">${tables}</div>`,
    )}
    ${comparisonsHtml(results)} ${extraProbesHtml(results)}`;
}
