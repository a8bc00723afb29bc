import type { Difference } from '@mathlens/probe/scores';
import type { PremiseModelResult, PremiseResults } from './results/premise-results.ts';
import { bestRanker, pairsOf } from './premises/premise-tables.ts';
import { controlWords } from './probing/control-tables.ts';
import { modelLabel } from './probing/probing-tables.ts';
import { bestStep } from './probing/training-tables.ts';
import {
  unreadCount,
  type ModelResult,
  type ProbingResults,
  type Results,
} from './results/results.ts';
import type { Finding } from './results/studies.ts';
import { upgraded } from './results/upgrade.ts';
import { count, figure, highest } from './html/table.ts';

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const points = (share: number): string => (100 * share).toFixed(1);
const gap = ({ value, low, high }: Difference): string =>
  `${value > 0 ? '+' : ''}${points(value)} points (95% interval ${points(low)} to ${points(high)})`;
const listed = (items: string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'conjunction' }).format(items);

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

function margins(result: ModelResult, results: ProbingResults): Finding {
  const { controls, studies = [], notRun = [] } = result;
  if (!controls)
    return [
      'This run has no controls.',
      'It cannot tell what the model has learnt from what a probe finds in any vectors.',
    ];
  const found = controls.against
    .flatMap(({ name, margin }) => {
      const rival = controlWords(results).find((words) => words.name === name)?.rival;
      return rival && margin.uuas ? [{ rival, margin: margin.uuas }] : [];
    })
    .sort((a, b) => a.margin.value - b.margin.value);
  const unbeaten = found.filter(({ margin }) => margin.low <= 0).map(({ rival }) => rival);
  const remarks = studies.flatMap(({ remark }) => remark ?? []);
  const each = found.map(
    ({ rival, margin }, at) =>
      `${at === 0 ? gap(margin) : `${margin.value > 0 ? '+' : ''}${points(margin.value)}`} over ${rival}`,
  );
  return [
    unbeaten.length > 0
      ? `It does not clearly beat ${listed(unbeaten)}.`
      : `It beats every control${notRun.length > 0 ? ' that could run' : ''}.`,
    [`Its margin is ${listed(each)}.`, ...remarks].join(' '),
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

/** How a training run's UUAS went from its first step to its last. */
function overTraining(run: ModelResult): Finding[] {
  const [first, peak] = [run.earlier?.[0], bestStep(run, 'uuas')];
  if (!first || !peak || devScore(first) === undefined || devScore(run) === undefined) return [];
  const score = ({ model, best }: ModelResult): string =>
    `${percent(best.uuas!.mean!)} at step ${model.step}`;
  const { name } = run.model;
  const change = run.sinceFirst?.uuas;
  const course = `At each step’s best layer, UUAS goes from ${score(first)} to ${score(run)}${change ? `, a difference of ${gap(change)}` : ''}.`;
  const between = [first, run].includes(peak) ? '' : ` The best step on dev gives ${score(peak)}.`;
  function claim(): string {
    if (!change) return `Step ${peak!.model.step} of ${name} is the best on dev.`;
    if (change.low <= 0 && change.high >= 0)
      return `The last step of ${name} cannot be told apart from the first.`;
    return `Over training, ${name} comes to give back operator trees ${change.value > 0 ? 'better' : 'worse'}.`;
  }
  return [[claim(), course + between]];
}

/** Models are put in order by their dev scores, as layers are. */
function probingFindings(results: ProbingResults): Finding[] {
  const [first, second] = results.models
    .filter((result) => devScore(result) !== undefined)
    .sort((a, b) => devScore(b)! - devScore(a)!);
  if (!first) return [];
  const ofStudies = (first.studies ?? []).flatMap(({ finding }) => (finding ? [finding] : []));
  const found = [bestLayer(first, results), margins(first, results), ...ofStudies];
  if (second) found.push(runnerUp(first, second, results));
  return [...results.models.flatMap(overTraining), ...found];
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
export function findingsOf(results: Results): Finding[] {
  const { probing, premises } = upgraded(results);
  return [
    ...(probing ? probingFindings(probing) : []),
    ...(premises ? [...bestOnPairs(premises), ...bestAtRanking(premises)] : []),
  ];
}
