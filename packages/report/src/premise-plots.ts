import * as Plot from '@observablehq/plot';
import { html, type Html } from './html.ts';
import { legend, plot, strokeOf } from './plots.ts';
import type { PremiseModelResult, PremiseResults } from './premise-results.ts';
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

function lines(all: Series[], x: Plot.ScaleOptions, label: string): Html {
  return plot({
    ariaLabel: `${label} against ${String(x.label).toLowerCase()}`,
    inset: 10,
    x: { labelAnchor: 'center', labelArrow: false, ...x },
    y: { label, labelArrow: false, grid: true, nice: true, ticks: 6 },
    marks: all.flatMap(({ index, points }) => [
      Plot.line(points, { ...strokeOf(index), strokeWidth: 2 }),
      Plot.dot(points, { fill: strokeOf(index).stroke, r: 2.5 }),
    ]),
  });
}

function captioned(all: Series[], plots: Html[], caption: string): Html {
  return html`<figure>
    ${legend(all.map(({ name, index }) => ({ name, ...strokeOf(index) })))}
    <div class="side-by-side">${plots}</div>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

export function trainingCurves(results: PremiseResults, setting: string): Html | undefined {
  const [f1, loss] = (['devF1', 'loss'] as const).map((measure) =>
    seriesOf(results, setting, ({ curve = [] }) =>
      curve.map((epoch, at) => [at + 1, epoch[measure]]),
    ),
  ) as [Series[], Series[]];
  if (f1.length === 0) return undefined;
  const epochs = Math.max(...f1.map(({ points }) => points.length));
  const step = Math.ceil(epochs / 10);
  const ticks = Array.from({ length: Math.floor(epochs / step) }, (_, at) => (at + 1) * step);
  const x = { label: 'Epoch', tickFormat: 'd', ticks };
  return captioned(
    f1,
    [lines(f1, x, 'Dev F1'), lines(loss, x, 'Training loss')],
    `Training with ${setting} negatives. The epoch that is best on dev is kept.`,
  );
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
  const x = {
    label: "Share of mathematics in the conjecture's tokens",
    domain: [0, 1],
    tickFormat: '.0%',
    ticks: 5,
  };
  return captioned(
    all,
    [lines(all, x, 'Test accuracy')],
    `Accuracy with ${setting} negatives, in bands of 10%. Bands with under ${leastRows} rows are left out.`,
  );
}
