import { Document, visit } from 'yaml';
import { dataNote } from './probing/captions.ts';
import { readingTable } from './probing/control-tables.ts';
import { html, type Html } from './html/html.ts';
import { inputNote, libraryNote } from './notes.ts';
import type { PremiseModelResult, PremiseResults } from './results/premise-results.ts';
import { hasPairs, isPublished, sizeTable } from './premises/premise-tables.ts';
import { modelLabel } from './probing/probing-tables.ts';
import type { ModelResult, ProbingResults, Results } from './results/results.ts';
import { tableHtml } from './html/table-html.ts';
import { count, type Table } from './html/table.ts';

type Line = Html | string | false | undefined;

const entry = (term: string, lines: Line[]): Html =>
  html`<dt>${term}</dt>
    ${lines.map((line) => line && html`<dd>${line}</dd>`)}`;

function sourceLines(source: Partial<ProbingResults['corpus']>): Line[] {
  const { title, description, credit, licence, sha256 } = source;
  return [
    title,
    description,
    credit,
    licence && `Licence: ${licence}`,
    sha256 && html`Content hash: <code>${sha256.slice(0, 12)}</code>`,
  ];
}

function rejectedTable({ sample: { counts } }: ProbingResults): Table {
  const rejected = Object.entries(counts.rejected).map(([why, number]) => [
    `left out: ${why.replaceAll('-', ' ')}`,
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

function shapeOf({ architecture, blocks, layers }: ModelResult['model']): string {
  return layers
    ? `activations from a file, with ${layers.length > 1 ? 'layers' : 'layer'} ${layers.join(', ')}`
    : `${architecture}, ${blocks} blocks`;
}

function probingUsed(results: ProbingResults): Html[] {
  const { corpus, sample, probe, seeds, models } = results;
  const { sizes, settings } = sample;
  return [
    entry('Formulas', [
      ...sourceLines(corpus),
      `${count(sizes.train)} train, ${count(sizes.dev)} dev and ${count(sizes.test)} test formulas of ${settings.minTokens} to ${settings.maxTokens} tokens, drawn with seed ${settings.seed}. ${inputNote(results)}`,
    ]),
    entry(
      'Encoders',
      models.map(
        ({ model }) =>
          html`${modelLabel(model)}: ${shapeOf(model)} of width ${model.width},
            ${model.origin === 'hub' && !model.adapter ? 'revision' : 'content hash'}
            <code>${model.revision.slice(0, 12)}</code
            >${model.adapter && `, a LoRA adapter merged into ${model.adapter.base.name}`}${model.tokenizer && `, with the tokenizer of ${model.tokenizer.name}`}${model.arithmetic && `, in ${model.arithmetic}`}`,
      ),
    ),
    entry('Probe', [
      `Distance probe of rank ${probe.rank}, ${probe.solver} solver, learning rate ${probe.learningRate}, ${probe.batchSize} formulas a batch, at most ${probe.maxEpochs} epochs. Seeds: ${seeds.join(', ')}.`,
    ]),
  ];
}

function trainingOf({ name, model, training, encoder, order }: PremiseModelResult): string {
  const start = encoder
    ? ` ${training ? 'from' : 'with'} ${encoder.name} at ${encoder.revision.slice(0, 12)}${encoder.arithmetic ? ` in ${encoder.arithmetic}` : ''}`
    : '';
  const settings = Object.entries(training ?? {}).map(([key, value]) => `, ${key} ${value}`);
  return `${name === model ? name : `${name}: ${model}`}${start}${settings.join('')}${order === false ? ', without order' : ''}`;
}

function premisesUsed(results: PremiseResults): Html[] {
  return [
    entry('Library', [
      ...sourceLines(results.library),
      results.library.preset && 'The test conjectures are those that nothing refers to.',
      !isPublished(results) && `Splits and negatives are drawn with seed ${results.seed}.`,
    ]),
    entry('Premise models', results.models.map(trainingOf)),
  ];
}

function leftOut(results: ProbingResults): Html {
  const { without = [], models, sample } = results;
  const { skippedFiles } = sample.counts;
  return html`<h3>What was left out</h3>
    ${without.length > 0 && html`<p>The run was told to do without ${without.join(', ')}.</p>`}
    ${skippedFiles ? html`<p>Files of no known format: ${count(skippedFiles)}.</p>` : undefined}
    ${tableHtml('left-out', rejectedTable(results), 'What the sample was drawn from. A formula is left out if it is repeated, too short, too long, or cannot be parsed.', dataNote(results))}
    ${tableHtml('tokenizers', readingTable(models), 'How each tokenizer read the sample. Formulas that are too long or not aligned are left out for that model.', dataNote(results))}`;
}

function experimentYaml(experiment: object): string {
  const document = new Document(experiment, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = (list.toJSON() as unknown[]).every((item) => typeof item !== 'object');
    },
  });
  return document.toString({ flowCollectionPadding: false });
}

const verbatim = (text: string): Html => ({ markup: `<pre>${html`${text}`.markup}</pre>` });

function repeating({ experiment }: Results): Html {
  if (!experiment)
    return html`<p>
      These results do not record their experiment file. With that file in
      <code>pipelines/NAME/</code>, <code>npx mathlens start NAME</code> repeats the run.
    </p>`;
  const file = experimentYaml(experiment);
  return html`<p>
      In a mathlens workspace, save the file below as <code>pipelines/repeat/experiment.yaml</code>
      and run this command.
      ${file.includes('./PATH') && 'Results hold no paths, so first put yours where it says ./PATH.'}
    </p>
    ${verbatim('npx mathlens start repeat')} ${verbatim(file)}`;
}

/** What went into the run, what did not, and how to have it again. */
export function runHtml(results: Results): Html {
  const { probing, premises, engine = 'onnx-cpu', versions = {} } = results;
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  return html`<h3>What was used</h3>
    <dl>
      ${probing && probingUsed(probing)} ${premises && premisesUsed(premises)}
      ${entry('Software', [`Engine: ${engine}`, software.join(', ')])}
    </dl>
    ${premises && hasPairs(premises) && tableHtml('pair-counts', sizeTable(premises), 'Pairs of a conjecture and a candidate premise in each split.', libraryNote(premises))}
    ${probing && leftOut(probing)}
    <h3>Repeating the run</h3>
    ${repeating(results)}`;
}
