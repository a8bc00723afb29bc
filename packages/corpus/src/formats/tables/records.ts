import { InputError } from '@mathlens/core/errors';
import { fileBytes, peek } from '../../documents/bytes.ts';
import { extensionOf } from '../../documents/folders.ts';
import { readChunks } from '../../documents/text.ts';
import { isObject, jsonLines } from './json-lines.ts';
import { namedFormat, tableFormats, type TableFormat } from '../names.ts';
import { columnName, findHeader, tableRows } from './table.ts';

export interface FileRecord {
  /** The line on which the record begins, counted from 1. */
  line: number;
  /** In a workbook, where `line` is the row. */
  sheet?: string;
  /**
   * By column name, in lower case and with `_` for spaces and hyphens. A table's cells are
   * strings, and so are JSON integers too long for a number.
   */
  fields: Record<string, unknown>;
}

/** The format that `as` names, or else the file's extension. */
export function recordFormat(path: string, as?: TableFormat): TableFormat | undefined {
  return namedFormat(tableFormats, extensionOf(path), as);
}

function noColumn(path: string, keyColumns: readonly string[]): InputError {
  const names = keyColumns.map((column) => `"${column}"`).join(' or ');
  return new InputError(
    `${path} has no column named ${names}. Add a header row that names it, or name another format with --as.`,
  );
}

function checkDistinct(columns: readonly string[], place: string): void {
  const repeated = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (repeated) throw new InputError(`${place}: two columns are named "${repeated}". Rename one.`);
}

function fieldsOf(columns: readonly string[], row: readonly string[]): FileRecord['fields'] {
  return Object.fromEntries(
    columns.flatMap((column, index) => (column ? [[column, row[index] ?? '']] : [])),
  );
}

/** The records of all sheets that have a key column. */
async function* workbookRecords(
  path: string,
  keyColumns: readonly string[],
  onSkipped: (message: string) => void,
): AsyncGenerator<FileRecord> {
  const { readSheets } = await import('./workbook.ts');
  const sheets = await readSheets(fileBytes(path), path, keyColumns);
  if (sheets.length > 0 && sheets.every(({ columns }) => columns.length === 0))
    throw noColumn(path, keyColumns);
  const textOf = (cell: string | Date): string =>
    cell instanceof Date ? cell.toISOString().replace('T00:00:00.000Z', '') : cell;
  for (const { name: sheet, columns, line, rows } of sheets) {
    const place = `${path}, sheet "${sheet}"`;
    if (columns.length === 0) {
      onSkipped(`${place} has no column named "${keyColumns.join('" or "')}".`);
      continue;
    }
    checkDistinct(columns, `${place}, row ${line}`);
    for (const row of rows)
      yield { line: row.line, sheet, fields: fieldsOf(columns, row.cells.map(textOf)) };
  }
}

export interface RecordOptions {
  as?: TableFormat;
  /** Told of a workbook's sheet that is not read. By default, standard error is. */
  onSkipped?: (message: string) => void;
}

/**
 * Streams the records of a workbook, or of CSV, TSV or JSON Lines in any form that `readText` reads.
 * A table's header is the first row that names one of `keyColumns`, so a title may stand above it.
 * An empty file has no records.
 */
export async function* readRecords(
  path: string,
  keyColumns: readonly string[],
  { as, onSkipped = (message) => console.error(`Skipped: ${message}`) }: RecordOptions = {},
): AsyncGenerator<FileRecord> {
  const format = recordFormat(path, as);
  if (format === 'xlsx') return yield* workbookRecords(path, keyColumns, onSkipped);
  const { head, whole } = await peek(readChunks(path), 1 << 16);
  const start = head.join('');
  if (!start.trim()) return;
  if (format ? format.startsWith('json') : /^\s*\{/.test(start)) {
    for await (const batch of jsonLines(whole, path)) {
      for (const { line, value } of batch) {
        if (!isObject(value)) {
          throw new InputError(
            `${path}, line ${line}: not a JSON object. Write one object a line.`,
          );
        }
        const entries = Object.entries(value).map(([key, field]) => [columnName(key), field]);
        yield { line, fields: Object.fromEntries(entries) };
      }
    }
    return;
  }
  const header = findHeader(start, keyColumns);
  if (!header) throw noColumn(path, keyColumns);
  checkDistinct(header.columns, `${path}, line ${header.line}`);
  for await (const { rows, lines } of tableRows(whole, path, header)) {
    for (const [at, row] of rows.entries())
      yield { line: lines[at]!, fields: fieldsOf(header.columns, row) };
  }
}
