// The scores of a training run's steps.
import { figure, highest, type Table } from '../../html/table.ts';
import {
  metrics,
  type Metric,
  type ModelResult,
  type ProbingResults,
} from '../../results/results.ts';
import { stepsOf } from '../../results/steps.ts';
import { withInterval } from '../control-tables.ts';
import { chainName, metricNames, withDeviation } from '../probing-tables.ts';

/** The step whose best layer scores highest on dev. */
export function bestStep(run: ModelResult, metric: Metric): ModelResult | undefined {
  return highest(
    stepsOf(run),
    ({ layers, best }) =>
      layers.find(({ layer }) => layer === best[metric]?.layer)?.dev[metric].mean ?? undefined,
  );
}

function twinAtBest({ controls }: ModelResult, metric: Metric): [number | null, string] {
  const top = highest(controls?.untrainedLayers ?? [], ({ dev }) => dev[metric].mean ?? undefined);
  return top ? [top.test[metric].mean, String(top.layer)] : [null, ''];
}

/** The test score of the untrained twin, at its layer that is best on dev. */
export const twinScore = (run: ModelResult, metric: Metric): number | null =>
  twinAtBest(run, metric)[0];

/** Each step at its best layers, with a star at the steps that dev chose. */
export function stepTable(run: ModelResult, { chain }: ProbingResults): Table {
  const steps = stepsOf(run);
  const gains = steps.some(({ sinceFirst }) => sinceFirst);
  const row = (label: string, cells: (metric: Metric) => string[], gain = ''): string[] => [
    label,
    ...metrics.flatMap(cells),
    ...(gains ? [gain] : []),
  ];
  const ofSteps = steps.map((result) => {
    const { model, best, sinceFirst } = result;
    function cells(metric: Metric): string[] {
      const [found, star] = [best[metric], bestStep(run, metric) === result ? '* ' : ''];
      return found ? [star + withDeviation(found), String(found.layer)] : ['n/a', ''];
    }
    return row(String(model.step), cells, sinceFirst && withInterval(sinceFirst.uuas, '+'));
  });
  const ofTwin = row('untrained', (metric) => {
    const [score, layer] = twinAtBest(run, metric);
    return [figure(score), layer];
  });
  return {
    header: row(
      'Step',
      (metric) => [metricNames[metric], 'at layer'],
      `UUAS since step ${steps[0]!.model.step}`,
    ),
    rows: [
      ...ofSteps,
      ...(run.controls?.untrainedLayers ? [ofTwin] : []),
      row(chainName, (metric) => [figure(chain.test[metric]), '']),
    ],
  };
}
