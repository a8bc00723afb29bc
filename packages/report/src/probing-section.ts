import { controlsHtml, controlsText, extraProbesHtml } from './control-section.ts';
import { readingTable } from './control-tables.ts';
import { html, tableHtml, type Html } from './html.ts';
import { layerCurves } from './layer-curves.ts';
import { bestTable, layerTable, modelLabel } from './probing-tables.ts';
import type { ProbingResults } from './results.ts';
import { count, tableText, type Table } from './table.ts';

/** What a reader must know before trusting the figures. */
function notices({ corpus, models, without = [] }: ProbingResults): string[] {
  const written =
    'The formulas are model-written and generated. They are more regular than real ones, so the scores say little about real formulas.';
  const control =
    'A model marked "control" has random weights and was never trained. It shows what a probe finds without any learning in the encoder.';
  return [
    ...(corpus.modelWritten ? [written] : []),
    ...(models.some(({ model }) => model.origin === 'untrained') ? [control] : []),
    ...(without.length > 0 ? [`This run left out ${without.join(', ')}.`] : []),
    ...models.flatMap(({ model, reading }) => {
      const unread = reading ? reading.overLong + reading.unaligned : 0;
      const left = `${model.name} could not read ${count(unread)} of the formulas, and its scores leave them out.`;
      return [...(reading?.warnings ?? []), ...(unread > 0 ? [left] : [])];
    }),
  ];
}

function scoreNote({ seeds, sample }: ProbingResults): string {
  const over = seeds.length > 1 ? `mean ± standard deviation of ${seeds.length} seeds` : 'one seed';
  return `Scores on ${count(sample.sizes.test)} test formulas, ${over}.`;
}

function rejectedTable({ sample: { counts } }: ProbingResults): Table {
  const rejected = Object.entries(counts.rejected).map(([why, number]) => [
    `left out: ${why}`,
    count(number),
  ]);
  return {
    header: ['Formulas', 'Count'],
    rows: [
      ['read', count(counts.read)],
      ...rejected,
      ['distinct and usable', count(counts.usable)],
    ],
  };
}

function method({
  corpus,
  sample: { sizes, settings },
  probe,
  seeds,
  input,
  models,
}: ProbingResults): Html {
  const about = [
    corpus.title,
    corpus.description,
    corpus.credit,
    corpus.licence && `Licence: ${corpus.licence}`,
  ];
  return html`<dl>
    <dt>Data</dt>
    ${about.map((text) => text && html`<dd>${text}</dd>`)}
    <dt>Sample</dt>
    <dd>
      ${count(sizes.train)} train, ${count(sizes.dev)} dev and ${count(sizes.test)} test formulas of
      ${settings.minTokens} to ${settings.maxTokens} tokens, drawn with seed ${settings.seed}.
      Models read them ${input === 'written' ? 'as written' : 'as tokens joined by spaces'}.
    </dd>
    <dt>Probe</dt>
    <dd>
      Distance probe of rank ${probe.rank}, ${probe.solver} solver, learning rate
      ${probe.learningRate}, ${probe.batchSize} formulas a batch, at most ${probe.maxEpochs} epochs.
      Seeds: ${seeds.join(', ')}.
    </dd>
    <dt>Models</dt>
    ${models.map(
      ({ model }) =>
        html`<dd>
          ${modelLabel(model)}: ${model.architecture}, ${model.blocks} blocks of width
          ${model.width}, ${model.origin === 'hub' ? 'revision' : 'content hash'}
          <code>${model.revision.slice(0, 12)}</code>
        </dd>`,
    )}
  </dl>`;
}

export function probingHtml(results: ProbingResults): Html {
  const tables = results.models.map((model) =>
    tableHtml(layerTable(model, results), modelLabel(model.model)),
  );
  const reading = readingTable(results.models);
  return html`<h2>Operator trees in each layer</h2>
    ${notices(results).map((text) => html`<p class="notice">${text}</p>`)}
    <p>
      A probe learns to read tree distances from a layer's token vectors. UUAS is the share of tree
      edges that it recovers. DSpr is the rank correlation of its distances with the true ones. The
      chain baseline links each token to the next, with no model.
    </p>
    ${tableHtml(bestTable(results), `The best layers, chosen on dev. ${scoreNote(results)}`)}
    ${layerCurves(results)} ${controlsHtml(results)} ${extraProbesHtml(results)}
    <h3>All layers</h3>
    <p>${scoreNote(results)} A star marks the layer that is best on dev.</p>
    <div class="side-by-side">${tables}</div>
    <h3>Data and method</h3>
    ${method(results)} ${tableHtml(rejectedTable(results), 'What the sample was drawn from')}
    ${reading.rows.length > 0 ? tableHtml(reading, 'How each tokenizer read the sample. Formulas that are too long or not aligned are left out for that model.') : undefined}`;
}

export function probingText(results: ProbingResults): string {
  const tables = results.models.map(
    (model) =>
      `${modelLabel(model.model)} on ${results.corpus.title}\n${tableText(layerTable(model, results))}`,
  );
  const notes = [
    `${scoreNote(results)} * is best on dev. Layer 0 is the embedding output.`,
    ...notices(results),
  ];
  return [...tables, ...controlsText(results), notes.join('\n')].join('\n\n');
}
