import * as Plot from '@observablehq/plot';
import { shortened, type Drawing } from '../html/drawing.ts';
import { figureHtml, type LegendEntry } from '../html/figure.ts';
import { heatMap } from '../html/heat-map.ts';
import type { Html } from '../html/html.ts';
import { centredAxis, dotOf, plot, scoreAxis, strokeOf } from '../html/plots.ts';
import type { PremiseModelResult, PremiseResults } from '../results/premise-results.ts';
import { libraryNote, pairsNote } from '../notes.ts';
import { listed } from '../wording.ts';
import { pairsOf } from './premise-tables.ts';

interface Series {
  name: string;
  /** The model's place in the experiment, so that it has one colour in every plot. */
  index: number;
  points: [number, number][];
}

function seriesOf(
  { models }: PremiseResults,
  setting: string,
  points: (result: PremiseModelResult['pairs'][number]) => Series['points'],
): Series[] {
  return models
    .map((model, index) => {
      const result = pairsOf(model, setting);
      return { name: model.name, index, points: result ? points(result) : [] };
    })
    .filter((series) => series.points.length > 0);
}

function lines(all: Series[], x: Plot.ScaleOptions, label: string, notes?: Plot.Markish): Drawing {
  return plot(`${label} against ${String(x.label).toLowerCase()}`, {
    inset: 10,
    x: { ...centredAxis, ...x },
    y: { ...scoreAxis, label },
    marks: [
      notes,
      ...all.flatMap(({ index, points }) => [
        Plot.line(points, { ...strokeOf(index), strokeWidth: 2 }),
        Plot.dot(points, { ...dotOf(strokeOf(index)), r: 2.5 }),
      ]),
    ],
  });
}

const legendOf = (all: Series[]): LegendEntry[] =>
  all.map(({ name, index }) => ({ name, ...strokeOf(index), dots: true }));

function pretrainingNote({ models }: PremiseResults, setting: string): string {
  const pretrained = models.flatMap((model) => {
    const epochs = pairsOf(model, setting)?.pretraining?.length;
    return epochs ? [`${epochs} of ${model.name}`] : [];
  });
  if (pretrained.length === 0) return '';
  return `The first epochs are pretraining as a bag of tokens: ${listed(pretrained)}. Only a later one is kept. `;
}

export function trainingCurves(results: PremiseResults, setting: string): Html | undefined {
  const [f1, loss] = (['devF1', 'loss'] as const).map((measure) =>
    seriesOf(results, setting, ({ curve = [], pretraining = [] }) =>
      [...pretraining, ...curve].map((epoch, at) => [at + 1, epoch[measure]]),
    ),
  ) as [Series[], Series[]];
  if (f1.length === 0) return undefined;
  const epochs = Math.max(...f1.map(({ points }) => points.length));
  const step = Math.ceil(epochs / 10);
  const ticks = Array.from({ length: Math.floor(epochs / step) }, (_, at) => (at + 1) * step);
  const x = { label: 'Epoch', tickFormat: 'd', ticks };
  return figureHtml({
    name: 'training',
    caption: `Dev F1 and training loss after each epoch, with ${setting} negatives. The epoch that is best on dev is kept. ${pretrainingNote(results, setting)}${pairsNote(results)}`,
    panels: [lines(f1, x, 'Dev F1'), lines(loss, x, 'Training loss')],
    legend: legendOf(f1),
  });
}

/** An accuracy over fewer rows is mostly noise. */
const leastRows = 20;

export function mathShareCurves(results: PremiseResults, setting: string): Html | undefined {
  const all = seriesOf(results, setting, ({ byMathShare }) =>
    byMathShare
      .filter(({ rows }) => rows >= leastRows)
      .map(({ from, to, accuracy }) => [(from + to) / 2, accuracy!]),
  );
  if (all.length === 0) return undefined;
  const bands = pairsOf(results.models[all[0]!.index]!, setting)!.byMathShare;
  const counts = Plot.text(
    bands.filter(({ rows }) => rows >= leastRows),
    {
      x: ({ from, to }) => (from + to) / 2,
      // Ten bands leave room for four digits each, and no more.
      text: ({ rows }) => String(rows),
      frameAnchor: 'top',
      dy: -12,
      fontSize: 11,
    },
  );
  const x = {
    label: "Share of mathematics in the conjecture's tokens",
    domain: [0, 1],
    tickFormat: '.0%',
    ticks: 5,
  };
  return figureHtml({
    name: 'math-share',
    caption: `Test accuracy with ${setting} negatives, by the share of mathematics in the conjecture, in bands of 10%. Along the top is the number of pairs in each band. Bands with under ${leastRows} are left out. ${pairsNote(results)}`,
    panels: [lines(all, x, 'Test accuracy', counts)],
    legend: legendOf(all),
  });
}

/** All models share one scale of shades. */
export function transferMatrices(results: PremiseResults): Html {
  const { models } = results;
  const all = models.flatMap(({ transfers = [] }) => transfers);
  const topics = [...new Set(all.map(({ train }) => train))];
  const scores = all.map(({ f1 }) => f1.value);
  const panels = models
    .filter(({ transfers }) => transfers)
    .map(({ name, transfers = [] }) =>
      heatMap({
        title: `${shortened(name, 36)}, trained on`,
        rows: topics,
        columns: topics,
        columnLabel: 'Tested on',
        cells: transfers.map(({ train, test, f1 }) => ({
          row: topics.indexOf(train),
          column: topics.indexOf(test),
          value: f1.value,
        })),
        range: [Math.min(...scores), Math.max(...scores)],
      }),
    );
  return figureHtml({
    name: 'transfer',
    caption: `Test F1 on the topic of the column, after training on that of the row, with one random negative for each premise. ${libraryNote(results)}`,
    panels,
    wide: true,
  });
}
