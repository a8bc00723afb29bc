import type { Difference } from '@mathlens/probe/scores';
import type { PremiseModelResult, PremiseResults } from './results/premise-results.ts';
import { bestRanker, pairsOf } from './premises/premise-tables.ts';
import { modelLabel } from './probing/probing-tables.ts';
import {
  unreadCount,
  type ControlName,
  type ModelResult,
  type ProbingResults,
  type Results,
} from './results/results.ts';
import { count, figure, highest } from './html/table.ts';

/** A claim, and the figures that bear it out. */
export type Finding = [claim: string, evidence: string];

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const points = (share: number): string => (100 * share).toFixed(1);
const gap = ({ value, low, high }: Difference): string =>
  `${value > 0 ? '+' : ''}${points(value)} points (95% interval ${points(low)} to ${points(high)})`;
const listed = (items: string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'conjunction' }).format(items);

const rivals: Partial<Record<ControlName, string>> = {
  untrained: 'the same model untrained',
  embedding: 'its embedding layer',
  controlTask: 'the control task',
  chain: 'the chain baseline',
};

function devScore({ layers, best }: ModelResult): number | undefined {
  return layers.find(({ layer }) => layer === best.uuas?.layer)?.dev.uuas.mean ?? undefined;
}

function bestLayer(result: ModelResult, results: ProbingResults): Finding {
  const { model, best, layers, controls } = result;
  const { layer, mean } = best.uuas!;
  // Only the controls score the chain on just the formulas that a model could read.
  const [formulas, chain] =
    unreadCount(result) > 0
      ? [
          'the test formulas that the model could read',
          controls?.against.find(({ name }) => name === 'chain')?.scores.uuas?.value ?? null,
        ]
      : [`${count(results.sample.sizes.test)} test formulas`, results.chain.test.uuas];
  const compared = layers.length > 1 || results.models.length > 1;
  return [
    `Layer ${layer} of ${modelLabel(model)} ${compared ? 'gives back operator trees best' : 'is the one layer probed'}.`,
    `There a probe finds ${percent(mean!)} of the edges of ${formulas}` +
      (chain === null ? '.' : `, where linking each token to the next finds ${percent(chain)}.`),
  ];
}

function margins({ controls }: ModelResult): Finding {
  if (!controls)
    return [
      'This run has no controls.',
      'It cannot tell what the model has learnt from what a probe finds in any vectors.',
    ];
  const found = controls.against
    .flatMap(({ name, margin }) => {
      const rival = rivals[name];
      return rival && margin.uuas ? [{ rival, margin: margin.uuas }] : [];
    })
    .sort((a, b) => a.margin.value - b.margin.value);
  const unbeaten = found.filter(({ margin }) => margin.low <= 0).map(({ rival }) => rival);
  const renamed = controls.against.find(({ name }) => name === 'renamed')?.margin.uuas;
  const each = found.map(
    ({ rival, margin }, at) =>
      `${at === 0 ? gap(margin) : `${margin.value > 0 ? '+' : ''}${points(margin.value)}`} over ${rival}`,
  );
  return [
    unbeaten.length > 0
      ? `It does not clearly beat ${listed(unbeaten)}.`
      : 'It beats every control.',
    `Its margin is ${listed(each)}.` +
      (renamed
        ? ` With other letters for the variables it ${renamed.value < 0 ? 'gains' : 'loses'} ${points(Math.abs(renamed.value))} points.`
        : ''),
  ];
}

function runnerUp(first: ModelResult, second: ModelResult, all: ProbingResults): Finding {
  const names = [first.model.name, second.model.name];
  const pair = all.comparisons?.find((c) => names.includes(c.first) && names.includes(c.second));
  const claim = `${modelLabel(second.model)} comes next.`;
  const score = `It reaches ${percent(second.best.uuas!.mean!)} at layer ${second.best.uuas!.layer}`;
  const found = pair?.difference.uuas;
  if (!found) return [claim, `${score}.`];
  const turned = { ...found, value: -found.value, low: -found.high, high: -found.low };
  const difference = pair.first === second.model.name ? found : turned;
  const unclear = difference.low <= 0 && difference.high >= 0;
  return [
    claim,
    `${score}, a difference of ${gap(difference)}${unclear ? ', so the two cannot be told apart' : ''}.`,
  ];
}

/** Models are put in order by their dev scores, as layers are. */
function probingFindings(results: ProbingResults): Finding[] {
  const [first, second] = results.models
    .filter((result) => devScore(result) !== undefined)
    .sort((a, b) => devScore(b)! - devScore(a)!);
  if (!first) return [];
  const found = [bestLayer(first, results), margins(first)];
  return second ? [...found, runnerUp(first, second, results)] : found;
}

function bestOnPairs({ settings: all, models }: PremiseResults): Finding[] {
  // A model that had a setting to itself has won nothing there.
  const settings = all.filter(
    ({ name }) =>
      models.filter((model) => pairsOf(model, name)).length >= Math.min(2, models.length),
  );
  const winners = settings.map(({ name }) => ({
    setting: name,
    winner: highest(models, (model) => pairsOf(model, name)?.dev.f1.value),
  }));
  const wonBy = (model: PremiseModelResult): string[] =>
    winners.filter(({ winner }) => winner === model).map(({ setting }) => setting);
  const best = highest(models, (model) => wonBy(model).length || undefined);
  if (!best) return [];
  const scores = wonBy(best).map(
    (setting) => `${figure(pairsOf(best, setting)!.test.f1.value)} with ${setting}`,
  );
  const share =
    scores.length < all.length
      ? `${scores.length} of ${settings.length} shared settings`
      : 'every setting';
  const where = settings.length > 1 ? `, in ${share}` : '';
  return [
    [
      `The model “${best.name}” ${models.length > 1 ? `is best on dev at telling premises from other statements${where}` : 'is the one premise model tried'}.`,
      `Its test F1 is ${listed(scores)} negatives.`,
    ],
  ];
}

function bestAtRanking(results: PremiseResults): Finding[] {
  const best = bestRanker(results);
  if (!best) return [];
  const { recallAt10, map } = best.ranking!.test.all;
  return [
    [
      `The model “${best.name}” has the highest test MAP when the whole library is ranked.`,
      `Among ${count(results.library.statements)} statements, its first ten hold ${percent(recallAt10.value)} of a conjecture’s premises (95% interval ${percent(recallAt10.low)} to ${percent(recallAt10.high)}). Its MAP is ${figure(map.value)}.`,
    ],
  ];
}

/** What the results show, in plain words. */
export function findingsOf({ probing, premises }: Results): Finding[] {
  return [
    ...(probing ? probingFindings(probing) : []),
    ...(premises ? [...bestOnPairs(premises), ...bestAtRanking(premises)] : []),
  ];
}
