// The gate of `mathlens compare`: which figures of two results differ, and whether that fails.
import { InputError } from '@mathlens/core/errors';
import { fewestFormulas } from '@mathlens/probe/scores';
import { premiseFigures, probingFigures, type ComparedFigure } from './compared-figures.ts';
import { unreadCount, type ModelResult, type ProbingResults, type Results } from './results.ts';
import { runDifferences } from './run-differences.ts';
import { changeInterval, type ChangeInterval } from './significance.ts';
import { hasSteps, nameWithStep, stepsOf } from './steps.ts';

export interface CompareOptions {
  /** How far a figure may move. By default 0.01. */
  tolerance?: number;
  /** Fail only on figures that fall. */
  allowBetter?: boolean;
  /** Judge the figures even if the runs differ in their data or their input settings. */
  allowDifferent?: boolean;
  /** Fail a figure only if the whole interval of its change lies beyond the tolerance. */
  significant?: boolean;
}

/** One test figure in two results. Higher is better for all of them. */
export interface Change {
  model: string;
  figure: string;
  base?: number;
  next?: number;
  /** With `significant`. The intervals of all figures hold together with a probability of 95%. */
  interval?: ChangeInterval;
  /**
   * `missing` is a figure that only the base has, and `new` one that it lacks. One that is `unclear`
   * has moved by more than the tolerance, but not significantly.
   */
  verdict: 'within' | 'better' | 'worse' | 'missing' | 'new' | 'unclear';
}

export interface ResultsComparison {
  changes: Change[];
  /** What differs besides the models, and makes the figures hard to compare. */
  cautions: string[];
  tolerance: number;
  failed: boolean;
  /** It failed because the data or the input settings differ, whatever the figures. */
  incomparable?: boolean;
  significant?: boolean;
}

type Side = 'base' | 'next';
type Matched = Partial<Record<Side, ComparedFigure>> & { sameTestSet: boolean };

/** Each model and step of `results`, under the name by which it is matched with one of `other`. */
function namedSteps(
  results: Results,
  other: Results,
  nameOf: (name: string) => string,
): [name: string, result: ModelResult][] {
  return (results.probing?.models ?? []).flatMap((result): [string, ModelResult][] => {
    const name = nameOf(result.model.name);
    const partner = other.probing?.models.find(({ model }) => nameOf(model.name) === name);
    // Against a model without steps, a run counts as its last step.
    if (partner && !hasSteps(partner)) return [[name, result]];
    return stepsOf(result).map((one) => [nameWithStep({ name, step: one.model.step }), one]);
  });
}

/** Two results that each probe one model are matched whatever those are called. */
function matchingNames(base: Results, next: Results): (name: string) => string {
  const [old, now] = [base, next].map(
    ({ probing }) => probing?.models.map(({ model }) => model.name) ?? [],
  ) as [string[], string[]];
  const renamed = old.length === 1 && now.length === 1 && old[0] !== now[0];
  return (name) => (renamed ? `${old[0]} → ${now[0]}` : name);
}

function assertIntervals(runs: Record<Side, Results>): void {
  if (!runs.base.probing || !runs.next.probing) return;
  const hasIntervals = ({ test, models }: ProbingResults): boolean =>
    Boolean(test) || models.every(({ controls }) => controls);
  const lacking = (['base', 'next'] as const).filter((side) => !hasIntervals(runs[side].probing!));
  if (lacking.length === 0) return;
  const which = lacking.length > 1 ? 'Both' : lacking[0] === 'base' ? 'The base' : 'The new';
  throw new InputError(
    `${which} results are from an earlier version of mathlens and have no controls, so they lack the intervals that --significant needs. Run the experiment again, or compare without --significant.`,
  );
}

function verdictOf(
  { base, next, interval }: Omit<Change, 'verdict'>,
  tolerance: number,
  significant: boolean,
): Change['verdict'] {
  if (base === undefined || next === undefined) return next === undefined ? 'missing' : 'new';
  if (Math.abs(next - base) <= tolerance) return 'within';
  const isBeyond = interval && (interval.low > tolerance || interval.high < -tolerance);
  if (significant && !isBeyond) return 'unclear';
  return next > base ? 'better' : 'worse';
}

export const isShared = ({ base, next }: Partial<Record<Side, unknown>>): boolean =>
  base !== undefined && next !== undefined;

function changesOf(rows: Matched[], tolerance: number, significant: boolean): Change[] {
  // Bonferroni's correction.
  const miss = 0.05 / rows.filter(isShared).length;
  return rows.map(({ base, next, sameTestSet }) => {
    const { model, figure } = (base ?? next)!;
    const [before, after] = significant ? [base?.evidence?.(), next?.evidence?.()] : [];
    const interval = before && after && changeInterval(before, after, { sameTestSet, miss });
    const change = {
      model,
      figure,
      ...(base && { base: base.value! }),
      ...(next && { next: next.value! }),
      ...(interval && { interval }),
    };
    return { ...change, verdict: verdictOf(change, tolerance, significant) };
  });
}

/** Says where an interval is other than paired, with the seeds' measured variation. */
function intervalCautions(changes: Change[]): string[] {
  const shared = changes.filter(isShared);
  const about = (some: Change[], text: string): string[] =>
    some.length > 0 ? [`For ${some.length} of the ${shared.length} figures ${text}`] : [];
  return [
    ...about(
      shared.filter(({ interval }) => interval?.seedsAssumed),
      'each run has one seed, so the variation between seeds is taken to be as large as that over the test set. Several seeds would measure it.',
    ),
    ...about(
      shared.filter(({ interval }) => interval && !interval.paired),
      'the interval is not paired, and so is wider: the test sets differ, or the results hold only a total.',
    ),
    ...about(
      shared.filter(({ interval }) => !interval),
      `there is no interval, so no change of theirs can be significant. An interval needs the scores of at least ${fewestFormulas} test items.`,
    ),
  ];
}

/** A model that skips the hard formulas would otherwise gain by it. */
function skippingCautions(models: Record<Side, [string, ModelResult][]>): string[] {
  const before = new Map(models.base.map(([name, result]) => [name, unreadCount(result)]));
  return models.next.flatMap(([name, result]) => {
    const count = unreadCount(result);
    return count > (before.get(name) ?? count)
      ? [`${name} could not read ${count} formulas, against ${before.get(name)} in the base.`]
      : [];
  });
}

/** Sets the figures of two results side by side, by the models' names, and two training runs step by step. */
export function compareResults(
  base: Results,
  next: Results,
  { tolerance = 0.01, allowBetter, allowDifferent, significant = false }: CompareOptions = {},
): ResultsComparison {
  const runs = { base, next };
  if (significant) assertIntervals(runs);
  const nameOf = matchingNames(base, next);
  const models = { base: namedSteps(base, next, nameOf), next: namedSteps(next, base, nameOf) };
  const { data, method, sameTestSet } = runDifferences(base, next, nameOf);
  const rows = new Map<string, Matched>();
  for (const side of ['base', 'next'] as const) {
    const { probing, premises } = runs[side];
    const figures = {
      probing: models[side].flatMap(([name, result]) => probingFigures(name, result, probing!)),
      premises: premises ? premiseFigures(premises) : [],
    };
    for (const part of ['probing', 'premises'] as const) {
      for (const found of figures[part].filter(({ value }) => typeof value === 'number')) {
        const key = JSON.stringify([found.model, found.figure]);
        rows.set(key, { ...rows.get(key), [side]: found, sameTestSet: sameTestSet[part] });
      }
    }
  }
  const changes = changesOf([...rows.values()], tolerance, significant);
  const skipping = skippingCautions(models);
  const incomparable = data.length > 0 && !allowDifferent;
  const failing = ['worse', 'missing', ...(allowBetter ? [] : ['better'])];
  return {
    changes,
    cautions: [...data, ...method, ...skipping, ...(significant ? intervalCautions(changes) : [])],
    tolerance,
    failed:
      incomparable ||
      skipping.length > 0 ||
      changes.some(({ verdict }) => failing.includes(verdict)),
    incomparable,
    significant,
  };
}
