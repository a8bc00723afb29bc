import { InputError } from '@mathlens/core/errors';
import { peek } from '../documents/bytes.ts';
import { extensionOf } from '../documents/folders.ts';
import { readChunks } from '../documents/text.ts';
import { isObject, jsonLines } from './json-lines.ts';
import { namedFormat, tableFormats, type TableFormat } from './names.ts';
import { columnName, findHeader, tableRows } from './table.ts';

export interface FileRecord {
  /** The line on which the record begins, counted from 1. */
  line: number;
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

/**
 * Streams the records of a CSV, TSV or JSON Lines file, saved in any way that `readText` reads.
 * A table's header is the first row that names one of `keyColumns`, so a title may stand above it.
 * An empty file has no records.
 */
export async function* readRecords(
  path: string,
  keyColumns: readonly string[],
  { as }: { as?: TableFormat } = {},
): AsyncGenerator<FileRecord> {
  const format = recordFormat(path, as);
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
  if (!header) {
    const names = keyColumns.map((column) => `"${column}"`).join(' or ');
    throw new InputError(
      `${path} has no column named ${names}. Add a header row that names it, or name another format with --as.`,
    );
  }
  const { columns } = header;
  const repeated = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (repeated) {
    throw new InputError(
      `${path}, line ${header.line}: two columns are named "${repeated}". Rename one.`,
    );
  }
  for await (const { rows, lines } of tableRows(whole, path, header)) {
    for (const [at, row] of rows.entries()) {
      const entries = columns.flatMap((column, index) =>
        column ? [[column, row[index] ?? '']] : [],
      );
      yield { line: lines[at]!, fields: Object.fromEntries(entries) };
    }
  }
}
