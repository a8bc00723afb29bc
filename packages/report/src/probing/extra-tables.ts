// The tables of the extra probes: one that their rows share, and those that a study has to itself.
import { figure, type Table } from '../html/table.ts';
import type { ModelResult, ProbingResults } from '../results/results.ts';
import { modelColumns, stepsOf } from '../results/steps.ts';
import type { ProbeRow } from '../results/studies.ts';
import { metricNames, modelLabel } from './probing-tables.ts';

/** The main probe of the first seed comes first, since the others are read against it. */
function rowsOf({ layers, extraProbes, studies = [] }: ModelResult): ProbeRow[] {
  if (!studies.some(({ rows }) => rows)) return [];
  const { uuas, dspr } = layers.find(({ layer }) => layer === extraProbes!.layer)!.runs[0]!.test;
  return [
    { probe: 'distance', scores: { uuas, dspr } },
    ...studies.flatMap(({ rows = [] }) => rows),
  ];
}

const columnsOf = ({ extraProbeColumns }: ProbingResults): Record<string, string> => ({
  ...metricNames,
  ...extraProbeColumns,
});

function sharedTable(rows: ProbeRow[], columns: Record<string, string>): Table {
  const shown = Object.keys(columns).filter((key) => rows.some(({ scores }) => key in scores));
  return {
    header: ['Probe', ...shown.map((key) => columns[key]!)],
    rows: rows.map(({ probe, scores }) => [
      probe,
      ...shown.map((key) => (key in scores ? figure(scores[key]) : '')),
    ]),
  };
}

/** `name` begins the names of the table's files. */
export function extraTables(
  result: ModelResult,
  results: ProbingResults,
): { name: string; caption: string; table: Table }[] {
  const { model, extraProbes, studies = [] } = result;
  if (!extraProbes) return [];
  const place = `layer ${extraProbes.layer} of ${modelLabel(model)}`;
  const own = studies.flatMap(({ table }) =>
    table
      ? [{ name: table.csv.replace(/\.csv$/, ''), caption: `${table.caption}, ${place}`, table }]
      : [],
  );
  const rows = rowsOf(result);
  if (rows.length === 0) return own;
  const table = sharedTable(rows, columnsOf(results));
  return [
    { name: 'other-probes', caption: `Test scores of other probes of ${place}, one seed`, table },
    ...own,
  ];
}

/** The records of each CSV file, in full precision. */
export function extraRecords(results: ProbingResults): Record<string, object[]> {
  const blank = Object.fromEntries(Object.keys(columnsOf(results)).map((key) => [key, null]));
  const files: Record<string, object[]> = {};
  for (const result of results.models.flatMap(stepsOf)) {
    const add = (file: string, record: object): void => {
      const place = { ...modelColumns(result, results.models), layer: result.extraProbes!.layer };
      (files[file] ??= []).push({ ...place, ...record });
    };
    for (const { probe, scores } of rowsOf(result))
      add('extra-probes.csv', { probe, ...blank, ...scores });
    for (const { table } of result.studies ?? [])
      table?.records.forEach((record) => add(table.csv, record));
  }
  return files;
}
