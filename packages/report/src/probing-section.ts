import { controlsText, extraProbesHtml } from './control-section.ts';
import { folded, html, type Html } from './html.ts';
import { layerCurves } from './layer-curves.ts';
import { layerHeatMap } from './layer-heat-map.ts';
import { bestTable, hasPublished, layerTable, modelLabel } from './probing-tables.ts';
import { unreadCount, type ProbingResults } from './results.ts';
import { modelFileNames, tableHtml } from './table-html.ts';
import { count, tableText } from './table.ts';

/** What a reader must know before trusting the figures. */
export function probingNotices({ corpus, models, without = [] }: ProbingResults): string[] {
  const written =
    'The formulas are model-written and generated. They are more regular than real ones, so the scores say little about real formulas.';
  const control =
    'A model marked "control" has random weights and was never trained. It shows what a probe finds without any learning in the encoder.';
  return [
    ...(corpus.modelWritten ? [written] : []),
    ...(models.some(({ model }) => model.origin === 'untrained') ? [control] : []),
    ...(without.length > 0 ? [`This run left out ${without.join(', ')}.`] : []),
    ...models.flatMap((result) => {
      const { model, reading } = result;
      const unread = unreadCount(result);
      const left = `${model.name} could not read ${count(unread)} of the formulas, and its scores leave them out.`;
      return [...(reading?.warnings ?? []), ...(unread > 0 ? [left] : [])];
    }),
  ];
}

function scoreNote({ seeds, sample }: ProbingResults): string {
  const over = seeds.length > 1 ? `mean ± standard deviation of ${seeds.length} seeds` : 'one seed';
  return `Scores on ${count(sample.sizes.test)} test formulas, ${over}.`;
}

const publishedNote =
  ' Published scores are from Reusch and Lehner (2022). They used another sample, from ARQMath, and another parser’s trees, so compare the order of the models rather than the figures.';

export function probingHtml(results: ProbingResults): Html {
  const { models } = results;
  const names = modelFileNames(models);
  const tables = models.map((result, at) =>
    tableHtml(`layers-${names[at]}`, layerTable(result, results), modelLabel(result.model)),
  );
  return html`<p>
      A probe learns to read tree distances from a layer's token vectors. UUAS is the share of tree
      edges that it recovers. DSpr is the rank correlation of its distances with the true ones. The
      chain baseline links each token to the next, with no model.
    </p>
    ${tableHtml('best-layers', bestTable(results), `The best layers, chosen on dev. ${scoreNote(results)}${hasPublished(models) ? publishedNote : ''}`)}
    ${layerCurves(results)} ${layerHeatMap(results)}
    ${folded(
      'The scores of all layers',
      false,
      html`<p>${scoreNote(results)} A star marks the layer that is best on dev.</p>
        <div class="side-by-side">${tables}</div>`,
    )}
    ${extraProbesHtml(results)}`;
}

export function probingText(results: ProbingResults): string {
  const tables = results.models.map(
    (model) =>
      `${modelLabel(model.model)} on ${results.corpus.title}\n${tableText(layerTable(model, results))}`,
  );
  const notes = [
    `${scoreNote(results)} * is best on dev. Layer 0 is the embedding output.`,
    ...probingNotices(results),
  ];
  return [...tables, ...controlsText(results), notes.join('\n')].join('\n\n');
}
