import { modelLabel } from './probing-tables.ts';
import type { ExtraProbes, ModelResult, ProbingResults } from '../results/results.ts';
import { figure, type Table } from '../html/table.ts';

interface Row {
  probe: string;
  uuas?: number | null;
  dspr?: number | null;
  root_accuracy?: number;
  nspr?: number | null;
  directed?: number;
}

function rowsOf({ layers }: ModelResult, { layer, depth, parser, ranks }: ExtraProbes): Row[] {
  const row = (probe: string, { uuas, dspr }: Pick<Row, 'uuas' | 'dspr'>): Row => ({
    probe,
    uuas,
    dspr,
  });
  const rows = [row('distance', layers.find((result) => result.layer === layer)!.runs[0]!.test)];
  if (parser) rows.push(row('parser loss', parser.run.test));
  if (depth) {
    const { root, nspr } = depth.run.test;
    rows.push({ probe: 'depth', root_accuracy: root, nspr, directed: depth.directed });
  }
  return [...rows, ...ranks.map(({ rank, run }) => row(`rank ${rank}`, run.test))];
}

const columns = {
  uuas: 'UUAS',
  dspr: 'DSpr',
  root_accuracy: 'Root',
  nspr: 'NSpr',
  directed: 'Directed',
} as const;
const keys = Object.keys(columns) as (keyof typeof columns)[];

export function extraTable(result: ModelResult, extra: ExtraProbes): Table {
  const rows = rowsOf(result, extra);
  const shown = keys.filter((key) => rows.some((row) => key in row));
  return {
    header: ['Probe', ...shown.map((key) => columns[key])],
    rows: rows.map((row) => [
      row.probe,
      ...shown.map((key) => (key in row ? figure(row[key]) : '')),
    ]),
  };
}

export const extraCaption = ({ model }: ModelResult, { layer }: ExtraProbes): string =>
  `Other probes of layer ${layer} of ${modelLabel(model)}, one seed`;

export function extraRecords({ models }: ProbingResults): Record<string, object[]> {
  const blank = Object.fromEntries(keys.map((key) => [key, null]));
  const records = models.flatMap((result) => {
    const { model, extraProbes: extra } = result;
    return (extra ? rowsOf(result, extra) : []).map(({ probe, ...scores }) => ({
      model: model.name,
      layer: extra!.layer,
      probe,
      ...blank,
      ...scores,
    }));
  });
  return records.length > 0 ? { 'extra-probes.csv': records } : {};
}
