import {
  breakdownNames,
  figureNames,
  type BreakdownName,
  type Difference,
  type FigureName,
  type Figures,
  type Interval,
} from '@mathlens/probe/scores';
import { metricNames, modelLabel } from './probing-tables.ts';
import type { ControlName, Controls, ModelResult, ProbingResults } from '../results/results.ts';
import { hasSteps, modelColumns, nameWithStep, stepsOf } from '../results/steps.ts';
import type { StudyWords } from '../results/studies.ts';
import { withColumns, type Records } from '../html/table-formats.ts';
import { count, figure, type Table } from '../html/table.ts';

const figureLabels: Record<FigureName, string> = {
  ...metricNames,
  apart: 'UUAS, not neighbours',
};

export const controlWords = ({ studies = [] }: ProbingResults): StudyWords[] =>
  studies.filter(({ kind }) => kind === 'control');

const labelOf = (name: ControlName, results: ProbingResults): string =>
  controlWords(results).find((words) => words.name === name)?.label ?? name;

export const breakdownLabels: Record<BreakdownName, string> = {
  length: 'Tokens',
  depth: 'Tree depth',
  edge: 'Kind of edge',
};

export function withInterval(interval: Interval | null, sign: string = ''): string {
  if (!interval) return 'n/a';
  const { value, low, high } = interval;
  return `${value > 0 ? sign : ''}${figure(value)} [${figure(low)}, ${figure(high)}]`;
}

/** `intervals` off makes it narrow enough for a terminal. */
export function controlTable(
  { layer, scores, against }: Controls,
  results: ProbingResults,
  intervals: boolean = true,
): Table {
  const cells = (figures: Figures<Interval>): string[] =>
    figureNames.map((name) =>
      intervals ? withInterval(figures[name]) : figure(figures[name]?.value),
    );
  return {
    header: ['Condition', 'Layer', ...figureNames.map((name) => figureLabels[name]), 'UUAS margin'],
    rows: [
      ['the model', String(layer), ...cells(scores), ''],
      ...against.map(({ name, layer, scores, margin }) => [
        labelOf(name, results),
        String(layer ?? ''),
        ...cells(scores),
        withInterval(margin.uuas, '+'),
      ]),
    ],
  };
}

export function marginTable(results: ProbingResults): Table {
  const { models } = results;
  const names = controlWords(results)
    .map(({ name }) => name)
    // The margin over the control task has a table of its own, beside the twin's.
    .filter((name) => name !== 'controlTask')
    .filter((name) =>
      models.some(({ controls }) => controls?.against.some((control) => control.name === name)),
    );
  function margin({ against }: Controls, name: ControlName): string {
    const value = against.find((control) => control.name === name)?.margin.uuas?.value;
    return value === undefined ? '' : `${value > 0 ? '+' : ''}${figure(value)}`;
  }
  return {
    header: ['Model', 'Layer', 'UUAS', ...names.map((name) => labelOf(name, results))],
    rows: models.flatMap(({ model, controls }) => {
      if (!controls) return [];
      const own = [modelLabel(model), String(controls.layer), figure(controls.scores.uuas?.value)];
      return [[...own, ...names.map((name) => margin(controls, name))]];
    }),
  };
}

export function breakdownTable({ breakdowns }: Controls, by: BreakdownName): Table {
  return {
    header: [breakdownLabels[by], 'Formulas', 'Edges', 'UUAS', 'Untrained', 'Chain'],
    rows: breakdowns[by].map(({ group, formulas, edges, uuas, untrained, chain }) => [
      group,
      formulas === undefined ? 'n/a' : count(formulas),
      count(edges),
      ...[uuas, untrained, chain].map(figure),
    ]),
  };
}

const lastStep = (name: string, models: readonly ModelResult[]): number | undefined =>
  models.find(({ model }) => model.name === name)?.model.step;

export function comparisonTable({ comparisons = [], models }: ProbingResults): Table {
  const cells = (gap: Difference | null): string[] => [withInterval(gap, '+'), figure(gap?.p)];
  return {
    header: ['Model', 'less', 'UUAS', 'p', 'DSpr', 'p'],
    labels: 2,
    rows: comparisons.map(({ first, second, difference }) => [
      ...[first, second].map((name) => nameWithStep({ name, step: lastStep(name, models) })),
      ...cells(difference.uuas),
      ...cells(difference.dspr),
    ]),
  };
}

export function readingTable(models: readonly ModelResult[]): Table {
  return {
    header: ['Model', 'Pieces', 'Unknown pieces', 'in formulas', 'Too long', 'Not aligned'],
    rows: models.flatMap(({ model, reading }) => {
      if (!reading) return [];
      const { pieces, unknownPieces, formulasWithUnknown, overLong, unaligned } = reading;
      return [
        [
          modelLabel(model),
          ...[pieces, unknownPieces, formulasWithUnknown, overLong, unaligned].map(count),
        ],
      ];
    }),
  };
}

export function intervalColumns(
  prefix: string,
  figures?: Figures<Interval & { p?: number }>,
): object {
  const keys = prefix
    ? (['value', 'low', 'high', 'p'] as const)
    : (['value', 'low', 'high'] as const);
  return Object.fromEntries(
    figureNames.flatMap((name) =>
      keys.map((key) => [
        `${prefix}${name}${key === 'value' ? '' : `_${key}`}`,
        figures?.[name]?.[key],
      ]),
    ),
  );
}

/** The records of each CSV file, in full precision. */
export function controlRecords({
  models,
  comparisons = [],
}: ProbingResults): Record<string, Records> {
  const controlled = models
    .flatMap(stepsOf)
    .flatMap((result) =>
      result.controls ? [{ model: modelColumns(result, models), ...result.controls }] : [],
    );
  const pairs = comparisons.map(({ difference, ...pair }) => ({
    ...pair,
    ...(models.some(hasSteps) && {
      first_step: lastStep(pair.first, models) ?? null,
      second_step: lastStep(pair.second, models) ?? null,
    }),
    ...intervalColumns('difference_', difference),
  }));
  const noPair = { first: null, second: null, formulas: null, ...intervalColumns('difference_') };
  const between = { 'comparisons.csv': withColumns(noPair, pairs) };
  if (controlled.length === 0) return between;
  const noSlice = { model: null, by: null, group: null, edges: null, uuas: null };
  return {
    ...between,
    'controls.csv': controlled.flatMap(({ model, layer, scores, against }) =>
      [{ name: 'model', layer, scores, margin: undefined }, ...against].map((row) => ({
        ...model,
        condition: row.name,
        layer: row.layer,
        ...intervalColumns('', row.scores),
        ...intervalColumns('margin_', row.margin),
      })),
    ),
    'breakdowns.csv': withColumns(
      noSlice,
      controlled.flatMap(({ model, breakdowns }) =>
        breakdownNames.flatMap((by) => breakdowns[by].map((slice) => ({ ...model, by, ...slice }))),
      ),
    ),
  };
}
