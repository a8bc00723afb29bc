import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '@mathlens/core/errors';
import { markdownText, readResults, unreadCount, type Results } from './aggregation.ts';
import type { ModelResult } from './results.ts';
import { hasSteps, nameWithStep, stepsOf } from './steps.ts';

/** One test figure in two results. Higher is better for all of them. */
export interface Change {
  model: string;
  figure: string;
  base?: number;
  next?: number;
  /** `missing` is a figure that only the base has, and `new` one that it lacks. */
  verdict: 'within' | 'better' | 'worse' | 'missing' | 'new';
}

export interface ResultsComparison {
  changes: Change[];
  /** What differs besides the models, and makes the figures hard to compare. */
  cautions: string[];
  tolerance: number;
  failed: boolean;
}

type Figure = [model: string, figure: string, value: number | null | undefined];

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

function probingFigures(models: [string, ModelResult][]): Figure[] {
  return models.flatMap(([name, result]): Figure[] => {
    const { best, layers, controls, studies = [] } = result;
    const apart: Figure[] = controls
      ? [[name, 'best layer, UUAS not neighbours', controls.scores.apart?.value]]
      : [];
    return [
      [name, 'best layer, UUAS', best.uuas?.mean],
      [name, 'best layer, DSpr', best.dspr?.mean],
      ...apart,
      ...studies
        .flatMap(({ compared = {} }) => Object.entries(compared))
        .map(([figure, value]): Figure => [name, `best layer, ${figure}`, value]),
      ...layers.flatMap(({ layer, test }): Figure[] => [
        [name, `layer ${layer}, UUAS`, test.uuas.mean],
        [name, `layer ${layer}, DSpr`, test.dspr.mean],
      ]),
    ];
  });
}

function premiseFigures({ premises }: Results): Figure[] {
  return (premises?.models ?? []).flatMap(({ name, pairs, ranking, transfers = [] }): Figure[] => [
    ...pairs.map(({ setting, test }): Figure => [name, `${setting}, F1`, test.f1.value]),
    [name, 'MAP', ranking?.test.all.map.value],
    [name, 'Recall@10', ranking?.test.all.recallAt10.value],
    ...transfers.map(({ train, test, f1 }): Figure => [name, `${train} to ${test}, F1`, f1.value]),
  ]);
}

const conditions: Record<string, (results: Results) => unknown> = {
  'The formulas': ({ probing }) => probing && [probing.corpus.sha256, probing.sample.settings],
  "The probe's settings or seeds": ({ probing }) => probing && [probing.probe, probing.seeds],
  'The forms of input': ({ probing }) => probing && (probing.input ?? 'spaced'),
  "The ways of pooling a token's pieces": ({ probing }) => probing && (probing.pooling ?? 'mean'),
  'The libraries of statements': ({ premises }) =>
    premises && [premises.library.dataset, premises.library.sha256, premises.seed],
  'The engines': ({ engine = 'onnx-cpu' }) => engine,
};

/**
 * Sets the figures of two results side by side, by the models' names. Two results that each probe
 * one model are compared whatever those are called. Two training runs are compared step by step.
 */
export function compareResults(
  base: Results,
  next: Results,
  { tolerance = 0.01, allowBetter = false }: { tolerance?: number; allowBetter?: boolean } = {},
): ResultsComparison {
  const [old, now] = [base, next].map(
    ({ probing }) => probing?.models.map(({ model }) => model.name) ?? [],
  ) as [string[], string[]];
  const renamed = old.length === 1 && now.length === 1 && old[0] !== now[0];
  const nameOf = (name: string): string => (renamed ? `${old[0]} → ${now[0]}` : name);
  const models = { base: namedSteps(base, next, nameOf), next: namedSteps(next, base, nameOf) };
  const rows = new Map<string, Omit<Change, 'verdict'>>();
  for (const [side, results] of [
    ['base', base],
    ['next', next],
  ] as const) {
    for (const [model, figure, value] of [
      ...probingFigures(models[side]),
      ...premiseFigures(results),
    ]) {
      const key = JSON.stringify([model, figure]);
      if (typeof value === 'number')
        rows.set(key, { model, figure, ...rows.get(key), [side]: value });
    }
  }
  function verdictOf({ base, next }: Omit<Change, 'verdict'>): Change['verdict'] {
    if (base === undefined || next === undefined) return next === undefined ? 'missing' : 'new';
    return Math.abs(next - base) <= tolerance ? 'within' : next > base ? 'better' : 'worse';
  }
  const changes = [...rows.values()].map((row) => ({ ...row, verdict: verdictOf(row) }));
  const cautions = Object.entries(conditions).flatMap(([what, read]) => {
    const [a, b] = [read(base), read(next)];
    return a && b && !isDeepStrictEqual(a, b) ? [`${what} differ.`] : [];
  });
  // A model that skips the hard formulas would otherwise gain by it.
  const unread = (side: keyof typeof models): Map<string, number> =>
    new Map(models[side].map(([name, result]) => [name, unreadCount(result)]));
  const before = unread('base');
  const skipping = [...unread('next')].filter(
    ([name, count]) => count > (before.get(name) ?? count),
  );
  for (const [name, count] of skipping)
    cautions.push(
      `${name} could not read ${count} formulas, against ${before.get(name)} in the base.`,
    );
  const failing = ['worse', 'missing', ...(allowBetter ? [] : ['better'])];
  return {
    changes,
    cautions,
    tolerance,
    failed: skipping.length > 0 || changes.some(({ verdict }) => failing.includes(verdict)),
  };
}

/** `path` is a `results.json`, its folder, or an experiment's folder. */
export function readResultsAt(path: string): Promise<Results> {
  const file = [path, join(path, 'results.json'), join(path, 'out', 'results.json')].find(
    (candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile(),
  );
  if (!file)
    throw new InputError(`${path} is no results.json, and holds none. Run the experiment first.`);
  return readResults(file);
}

export function comparisonMarkdown({
  changes,
  cautions,
  tolerance,
  failed,
}: ResultsComparison): string {
  const shown = (value: number | undefined): string => value?.toFixed(4) ?? '';
  const rows = changes.map(({ model, figure, base, next, verdict }) => {
    const gap =
      base === undefined || next === undefined
        ? ''
        : `${next > base ? '+' : ''}${shown(next - base)}`;
    return [
      markdownText(model),
      markdownText(figure),
      shown(base),
      shown(next),
      gap,
      verdict === 'within' ? '' : `**${verdict}**`,
    ];
  });
  const counts = (['worse', 'better', 'missing', 'new', 'within'] as const).flatMap((verdict) => {
    const { length } = changes.filter((change) => change.verdict === verdict);
    return length > 0 ? [`${length} ${verdict === 'within' ? 'within it' : verdict}`] : [];
  });
  const table = [
    ['Model', 'Test figure', 'Base', 'New', 'Difference', 'Verdict'],
    ['---', '---', '--:', '--:', '--:', '---'],
    ...rows,
  ];
  return [
    `**${failed ? 'Failed' : 'Passed'}** at a tolerance of ${tolerance}: ${counts.join(', ')}.`,
    ...cautions.map(markdownText),
    table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
  ].join('\n\n');
}
