// Selectivity is the margin over the control task. Random weights have some too, so it is only
// ever shown beside the untrained twin's, and no verdict rests on it.
import type { Records } from '../html/table-formats.ts';
import type { Table } from '../html/table.ts';
import type { Control, ModelResult, ProbingResults } from '../results/results.ts';
import { modelColumns, stepsOf } from '../results/steps.ts';
import { intervalColumns, withInterval } from './control-tables.ts';
import { modelLabel } from './probing-tables.ts';

export const isControlTask = ({ name }: { name: string }): boolean => name === 'controlTask';

export const controlTaskOf = ({ controls }: ModelResult): Control | undefined =>
  controls?.against.find(isControlTask);

export const selectivityNote =
  'Selectivity is a probe’s UUAS less that of a probe on meaningless trees. Random weights have some too, so it shows nothing by itself.';

export function selectivityTable({ models }: ProbingResults): Table {
  return {
    header: ['Model', 'Selectivity', 'Same model, untrained'],
    rows: models.flatMap((result) => {
      const task = controlTaskOf(result);
      if (!task) return [];
      const margins = [task.margin.uuas, task.untrained?.margin.uuas ?? null];
      return [[modelLabel(result.model), ...margins.map((one) => withInterval(one, '+'))]];
    }),
  };
}

export function selectivityRecords({ models }: ProbingResults): Record<string, Records> {
  const records = models.flatMap(stepsOf).flatMap((result) => {
    const task = controlTaskOf(result);
    if (!task) return [];
    return {
      ...modelColumns(result, models),
      layer: task.layer,
      ...intervalColumns('selectivity_', task.margin),
      untrained_layer: task.untrained?.layer,
      ...intervalColumns('untrained_selectivity_', task.untrained?.margin),
    };
  });
  return records.length > 0 ? { 'selectivity.csv': records } : {};
}
