// The test figures that `compare` looks at. Higher is better for all of them.
import { unpackScores, type FigureName, type Interval } from '@mathlens/probe/scores';
import type { PremiseResults } from './premise-results.ts';
import { bestLayerOf, type LayerResult, type ModelResult, type ProbingResults } from './results.ts';
import { seedSpread, type Evidence } from './significance.ts';

export interface ComparedFigure {
  model: string;
  figure: string;
  value: number | null | undefined;
  /** It is worked out only for a test of significance. */
  evidence?(): Evidence | undefined;
}

const bySeed = ({ runs, formulas }: LayerResult, figure: FigureName): (number | null)[] =>
  figure === 'apart' ? (formulas?.apartBySeed ?? []) : runs.map(({ test }) => test[figure]);

/** `model` is the name by which the result is matched with one of the other run. */
export function probingFigures(
  model: string,
  result: ModelResult,
  { test, sample }: ProbingResults,
): ComparedFigure[] {
  const { best, layers, controls, studies = [] } = result;
  function evidenceOf(layer: LayerResult, figure: FigureName): Evidence | undefined {
    const spread = seedSpread(layers.map((one) => bySeed(one, figure)));
    const seeds = { count: layer.runs.length, spread };
    if (test && layer.formulas)
      return { figure, scores: unpackScores(layer.formulas, test.formulas), seeds };
    // The first release has an interval only at the best layer, whose width must do for the others.
    const ofBest = controls?.scores[figure];
    if (!ofBest) return undefined;
    const value = figure === 'apart' ? ofBest.value : layer.test[figure].mean!;
    const reach = (ofBest.high - ofBest.low) / 2;
    const interval = { value, low: value - reach, high: value + reach };
    return { interval, items: sample.sizes.test, seeds };
  }
  const at = (layer: LayerResult | undefined, figure: FigureName) => (): Evidence | undefined =>
    layer && evidenceOf(layer, figure);
  const row = (
    figure: string,
    value: ComparedFigure['value'],
    evidence?: ComparedFigure['evidence'],
  ): ComparedFigure => ({ model, figure, value, evidence });
  const top = bestLayerOf(result);
  return [
    row('best layer, UUAS', best.uuas?.mean, at(top, 'uuas')),
    row('best layer, DSpr', best.dspr?.mean, at(bestLayerOf(result, 'dspr'), 'dspr')),
    row('best layer, UUAS not neighbours', controls?.scores.apart?.value, at(top, 'apart')),
    ...studies
      .flatMap(({ compared = {} }) => Object.entries(compared))
      .map(([figure, value]) => row(`best layer, ${figure}`, value)),
    ...layers.flatMap((layer) => [
      row(`layer ${layer.layer}, UUAS`, layer.test.uuas.mean, at(layer, 'uuas')),
      row(`layer ${layer.layer}, DSpr`, layer.test.dspr.mean, at(layer, 'dspr')),
    ]),
  ];
}

export function premiseFigures({ models }: PremiseResults): ComparedFigure[] {
  return models.flatMap(({ name: model, pairs, ranking, transfers = [] }) => {
    const row = (figure: string, interval?: Interval, items?: number): ComparedFigure => ({
      model,
      figure,
      value: interval?.value,
      evidence: () => interval && { interval, items },
    });
    const ranks = ranking?.test.all;
    return [
      ...pairs.map(({ setting, test }) => row(`${setting}, F1`, test.f1)),
      row('MAP', ranks?.map, ranks?.conjectures),
      row('Recall@10', ranks?.recallAt10, ranks?.conjectures),
      ...transfers.map(({ train, test, f1 }) => row(`${train} to ${test}, F1`, f1)),
    ];
  });
}
