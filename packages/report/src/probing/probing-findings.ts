// What a probing run shows. Dev chooses the layer and the model, and only an interval gives a verdict.
import type { Difference, Interval } from '@mathlens/probe/scores';
import { percent } from '../html/table.ts';
import {
  bestLayerOf,
  unreadCount,
  type LayerResult,
  type ModelResult,
  type ProbingResults,
} from '../results/results.ts';
import type { Finding } from '../results/studies.ts';
import { counted, listed } from '../wording.ts';
import { controlWords } from './control-tables.ts';
import { modelLabel } from './probing-tables.ts';
import { controlTaskOf, isControlTask } from './selectivity.ts';
import { bestStep } from './training/training-tables.ts';
import { transferFindings } from './transfer/transfer-findings.ts';
import { gap, isInformative, points, sideOf, verbs, type Side } from './verdicts.ts';

const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(' ');

const testSize = ({ sample }: ProbingResults): number => sample.sizes.test;

const devScore = (result: ModelResult): number | undefined =>
  bestLayerOf(result)?.dev.uuas.mean ?? undefined;

const layersNamed = (some: LayerResult[]): string =>
  `${some.length > 1 ? 'layers' : 'layer'} ${listed(some.map(({ layer }) => String(layer)))}`;

/** The layers that the test set puts above the one that dev chose, or near it. */
function rivalLayers(
  result: ModelResult,
  interval: Interval | undefined,
  results: ProbingResults,
): string {
  const best = bestLayerOf(result)!;
  const score = ({ test }: LayerResult): number => test.uuas.mean ?? -1;
  const others = result.layers.filter((layer) => layer !== best);
  const higher = others.filter(
    (layer) => Number(points(score(layer))) > Number(points(score(best))),
  );
  const tied = others.filter(
    ({ lessBest }) => lessBest && sideOf(lessBest, testSize(results)) === 'tied',
  );
  // Without paired differences, the best layer's own interval must do.
  const near = others.filter(
    (layer) =>
      !layer.lessBest && interval && score(layer) >= interval.low && score(layer) <= interval.high,
  );
  const scores = listed(higher.map((layer) => percent(score(layer))));
  return sentences(
    higher.length > 0 &&
      `On test, ${layersNamed(higher)} ${higher.length > 1 ? 'score' : 'scores'} higher, with ${scores}, but test scores have no say in the choice.`,
    tied.length > 0 &&
      `The test set cannot tell layer ${best.layer} apart from ${layersNamed(tied)}.`,
    near.length > 0 && `That interval also holds the test UUAS of ${layersNamed(near)}.`,
  );
}

function bestLayer(result: ModelResult, results: ProbingResults): Finding {
  const { model, layers, controls, overChain } = result;
  const { layer, test, intervals } = bestLayerOf(result)!;
  const mean = test.uuas.mean!;
  // The chain must be scored on just the formulas that the model could read.
  const ofChain = controls?.against.find(({ name }) => name === 'chain')?.scores.uuas?.value;
  const [formulas, chain] =
    unreadCount(result) > 0
      ? [
          'the test formulas that the model could read',
          ofChain ?? (overChain ? mean - overChain.value : null),
        ]
      : [counted(results.sample.sizes.test, 'test formula'), results.chain.test.uuas];
  const found = intervals?.uuas ?? controls?.scores.uuas;
  const interval = found && isInformative(found, testSize(results)) ? found : undefined;
  const range = interval
    ? ` (95% interval ${percent(interval.low)} to ${percent(interval.high)})`
    : '';
  const compared = layers.length > 1 || results.models.length > 1;
  return [
    compared
      ? `On dev, a probe finds the most edges at layer ${layer} of ${modelLabel(model)}.`
      : `Layer ${layer} of ${modelLabel(model)} is the one layer probed.`,
    sentences(
      `There it finds ${percent(mean)}${range} of the edges of ${formulas}` +
        (chain === null ? '.' : `, where linking each token to the next finds ${percent(chain)}.`),
      rivalLayers(result, interval, results),
    ),
  ];
}

function selectivity(result: ModelResult, results: ProbingResults): string | undefined {
  const task = controlTaskOf(result);
  if (!task?.margin.uuas) return undefined;
  const own = `Its selectivity is ${gap(task.margin.uuas, testSize(results))}`;
  const twin = task.untrained?.margin.uuas;
  return twin
    ? `${own}, and that of the same model untrained ${gap(twin, testSize(results))}. Selectivity shows nothing by itself.`
    : `${own}, which shows nothing by itself: random weights can have as much.`;
}

/** The controls that a model should beat, from the hardest on. */
function rivalsOf(
  { controls, overChain }: ModelResult,
  results: ProbingResults,
): { rival: string; margin: Difference }[] {
  if (!controls) return overChain ? [{ rival: 'the chain baseline', margin: overChain }] : [];
  return controls.against
    .filter((control) => !isControlTask(control))
    .filter(({ name }) => name !== 'embedding' || controls.layer !== 0)
    .flatMap(({ name, margin }) => {
      const rival = controlWords(results).find((words) => words.name === name)?.rival;
      return rival && margin.uuas ? [{ rival, margin: margin.uuas }] : [];
    })
    .sort((a, b) => a.margin.value - b.margin.value);
}

function margins(result: ModelResult, results: ProbingResults): Finding {
  const { model, controls, studies = [], notRun = [] } = result;
  const uncontrolled =
    'cannot tell what the model has learnt from what a probe finds in any vectors.';
  const rivals = rivalsOf(result, results);
  if (rivals.length === 0) return ['This run has no controls.', `It ${uncontrolled}`];
  const clauses = Object.entries(verbs).flatMap(([side, verb]) => {
    const some = rivals.filter(({ margin }) => sideOf(margin, testSize(results)) === side);
    return some.length > 0 ? [`It ${verb} ${listed(some.map(({ rival }) => rival))}.`] : [];
  });
  return [
    clauses.join(' ') || 'There are too few test formulas for a verdict.',
    sentences(
      `Its margin is ${listed(rivals.map(({ rival, margin }) => `${gap(margin, testSize(results))} against ${rival}`))}.`,
      model.origin === 'untrained' &&
        'Its weights are random, so none of this comes from training.',
      controls?.layer === 0 && 'Layer 0 is the embedding layer, which sees no context.',
      !controls && `This run has no other controls, so it ${uncontrolled}`,
      notRun.length > 0 && 'Some controls could not run.',
      ...studies.map(({ remark }) => remark),
      selectivity(result, results),
    ),
  ];
}

/** The test UUAS of `other` less that of `first`. */
function lessFirst(
  first: ModelResult,
  other: ModelResult,
  { comparisons = [] }: ProbingResults,
): Difference | undefined {
  const names = [first.model.name, other.model.name];
  const pair = comparisons.find((one) => names.includes(one.first) && names.includes(one.second));
  const found = pair?.difference.uuas;
  if (!found || pair.first === other.model.name) return found ?? undefined;
  return { ...found, value: -found.value, low: -found.high, high: -found.low };
}

function otherModels(
  first: ModelResult,
  [second, ...rest]: ModelResult[],
  results: ProbingResults,
): Finding[] {
  if (!second) return [];
  function sideTo(other: ModelResult): Side {
    const difference = lessFirst(first, other, results);
    return difference ? sideOf(difference, testSize(results)) : 'unknown';
  }
  const difference = lessFirst(first, second, results);
  const { mean, layer } = second.best.uuas!;
  const verdict = {
    tied: ', so the two cannot be told apart',
    above: ', so the test set reverses their order',
    below: '',
    unknown: ', with no interval to rank them by',
  }[sideTo(second)];
  const [tied, above] = ['tied', 'above'].map((side) =>
    listed(rest.filter((other) => sideTo(other) === side).map(({ model }) => modelLabel(model))),
  );
  const leader = modelLabel(first.model);
  return [
    [
      `On dev, ${modelLabel(second.model)} comes next.`,
      sentences(
        `On test it reaches ${percent(mean!)} at layer ${layer}${difference ? `, a difference of ${gap(difference, testSize(results))}` : ''}${verdict}.`,
        tied && `The test set cannot tell ${leader} apart from ${tied}.`,
        above && `On test, ${leader} is clearly below ${above}.`,
      ),
    ],
  ];
}

/** How a training run's UUAS went from its first step to its last. */
function overTraining(run: ModelResult, results: ProbingResults): Finding[] {
  const [first, peak] = [run.earlier?.[0], bestStep(run, 'uuas')];
  if (!first || !peak || devScore(first) === undefined || devScore(run) === undefined) return [];
  const score = ({ model, best }: ModelResult): string =>
    `${percent(best.uuas!.mean!)} at step ${model.step}`;
  const { name } = run.model;
  const change = run.sinceFirst?.uuas;
  const course = `At each step’s best layer on dev, test UUAS goes from ${score(first)} to ${score(run)}${change ? `, a difference of ${gap(change, testSize(results))}` : ''}.`;
  const between = ![first, run].includes(peak) && `The best step on dev gives ${score(peak)}.`;
  const claims = {
    unknown: `Step ${peak.model.step} of ${name} is the best on dev.`,
    tied: `The last step of ${name} cannot be told apart from the first.`,
    above: `Over training, ${name} comes to give back operator trees better.`,
    below: `Over training, ${name} comes to give back operator trees worse.`,
  };
  return [
    [claims[change ? sideOf(change, testSize(results)) : 'unknown'], sentences(course, between)],
  ];
}

/** Models are put in order by their dev scores, as layers are. */
export function probingFindings(results: ProbingResults): Finding[] {
  const [first, ...others] = results.models
    .filter((result) => devScore(result) !== undefined && result.best.uuas!.mean !== null)
    .sort((a, b) => devScore(b)! - devScore(a)!);
  if (!first) return [];
  return [
    ...results.models.flatMap((run) => overTraining(run, results)),
    bestLayer(first, results),
    margins(first, results),
    ...(first.studies ?? []).flatMap(({ finding }) => (finding ? [finding] : [])),
    ...transferFindings(first, results),
    ...otherModels(first, others, results),
    ...others
      .flatMap(({ studies = [] }) => studies)
      .flatMap(({ finding, ofEveryModel }) => (finding && ofEveryModel ? [finding] : [])),
  ];
}
