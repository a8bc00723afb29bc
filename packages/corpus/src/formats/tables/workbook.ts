// The sheets of an Excel workbook, as tables.
import { errorMessage, InputError } from '@mathlens/core/errors';
import readWorkbook from 'read-excel-file/node';
import { gathered, type Bytes } from '../../documents/bytes.ts';
import { headerAmong, titleLinesAtMost } from './table.ts';

export interface Sheet {
  name: string;
  /** As `columnName` spells them. There are none if no row names a wanted column. */
  columns: string[];
  /** The header's row, counted from 1. */
  line: number;
  /** Those below the header, without blank ones and repeats of the header. */
  rows: { line: number; cells: (string | Date)[] }[];
}

/** A sheet stores 1.1 as 1.1000000000000001. A long whole number is an id, and keeps its digits. */
const numberText = (digits: string): string => (/^\d+$/.test(digits) ? digits : `${+digits}`);

function sheetOf(name: string, data: unknown[][], wanted: readonly string[]): Sheet {
  const all = data.map((row, index) => ({
    line: index + 1,
    cells: row.map((cell) =>
      cell instanceof Date ? cell : String(cell ?? '').replace(/(_x000D_|\r)\n?/g, '\n'),
    ),
  }));
  const filled = all.filter(({ cells }) => cells.some((cell) => String(cell).trim()));
  const top = filled.slice(0, titleLinesAtMost);
  const header = headerAmong(
    top.map(({ line, cells }) => ({ line, cells: cells.map(String) })),
    wanted,
  );
  if (!header) return { name, columns: [], line: 0, rows: filled };
  const rows = filled.filter(
    ({ line, cells }) => line > header.line && cells.join() !== header.cells.join(),
  );
  return { name, columns: header.columns, line: header.line, rows };
}

/** The sheets that are not empty. A header is the first row that names one of the `wanted` columns. */
export async function readSheets(
  bytes: Bytes,
  name: string,
  wanted: readonly string[],
): Promise<Sheet[]> {
  const content = await gathered(bytes, name);
  const sheets = await readWorkbook(content, { parseNumber: numberText }).catch(
    (error: unknown) => {
      throw new InputError(
        `${name} is not a workbook that can be read (${errorMessage(error)}). Save it again as .xlsx without a password, or as CSV.`,
      );
    },
  );
  return sheets
    .map(({ sheet, data }) => sheetOf(sheet, data, wanted))
    .filter(({ columns, rows }) => columns.length + rows.length > 0);
}
