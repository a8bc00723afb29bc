import { InputError } from '@mathlens/core/errors';
import Papa from 'papaparse';
import type { TextChunks } from '../../documents/decoding.ts';

export interface Header {
  delimiter: string;
  /** As `columnName` spells them. */
  columns: string[];
  /** Counted from 1. */
  line: number;
}

/** Rows, and the line on which each begins. */
export interface Rows {
  rows: string[][];
  lines: number[];
}

const delimiters = ['\t', ',', ';', '|'];
export const titleLinesAtMost = 30;
/** After this many rows with a bare quotation mark, a TSV is read without quoting. */
const proofOfNoQuoting = 20;
const longestRow = 4 * 2 ** 20;

/** `Post ID`, `post-id` and `post_id` are one name. */
export function columnName(cell: string): string {
  return cell
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** A cell may read "title" or "answer" too, as in ARQMath's `type` column. */
function isData(cells: string[]): boolean {
  return /^\d+$/.test(cells[0]!) || cells.some((cell) => /^\d{5,}$|\\|\$.*\$/.test(cell));
}

/** The first of these rows that names one of the `wanted` columns. */
export function headerAmong<Row extends { cells: string[] }>(
  rows: readonly Row[],
  wanted: readonly string[],
): (Row & { columns: string[] }) | undefined {
  const candidates = rows
    .map((row) => ({ ...row, columns: row.cells.map(columnName) }))
    .filter(({ columns }) => columns.some((column) => wanted.includes(column)) && !isData(columns));
  // A title may be a column's very name, and then the real header is wider.
  return candidates.find(({ columns }) => columns.filter(Boolean).length > 1) ?? candidates[0];
}

/** Finds the row that names one of the `wanted` columns, below any title, and its delimiter. */
export function findHeader(head: string, wanted: readonly string[]): Header | undefined {
  const rows = head.split('\n', titleLinesAtMost).flatMap((text, index) => {
    if (text.length > 1 << 16) return [];
    return delimiters.map((delimiter) => {
      const cells = Papa.parse<string[]>(text, { delimiter, newline: '\n' }).data[0] ?? [];
      return { delimiter, cells, line: index + 1 };
    });
  });
  return headerAmong(rows, wanted);
}

function lineBreaks(row: string[]): number {
  let count = 0;
  for (const cell of row) {
    for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++;
  }
  return count;
}

function afterLines(text: string, count: number): string {
  let at = 0;
  for (let i = 0; i < count; i++) at = text.indexOf('\n', at) + 1 || text.length;
  return text.slice(at);
}

/** Every row below the header, as it stands. */
async function* rawRows(chunks: TextChunks, name: string, header: Header): AsyncGenerator<Rows> {
  const { delimiter } = header;
  let parser = new Papa.Parser({ delimiter, newline: '\n' });
  let bareQuotes = 0;
  let text = '';
  let line = 1;

  function take(ended: boolean): Rows {
    const taken: Rows = { rows: [], lines: [] };
    for (; line <= header.line && text; line++) text = afterLines(text, 1);
    while (text) {
      const { data, errors, meta } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
      const first = line;
      const quoted = text.includes('"');
      for (const row of errors[0] ? data.slice(0, errors[0].row) : data) {
        taken.rows.push(row);
        taken.lines.push(line);
        line += quoted ? 1 + lineBreaks(row) : 1;
      }
      text = errors[0] ? afterLines(text, line - first) : text.slice(meta.cursor);
      if (!text || (!errors[0] && !ended && text.length < longestRow)) break;
      if (delimiter !== '\t') {
        throw new InputError(
          `${name}, line ${line}: a quoted cell is not closed properly. End it with a quotation mark, and double those inside it.`,
        );
      }
      // Many programs write tab-separated files with no quoting, where a cell may begin with a quote.
      taken.rows.push(text.slice(0, text.indexOf('\n')).split(delimiter));
      taken.lines.push(line++);
      if (++bareQuotes === proofOfNoQuoting) {
        parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: true });
      }
      text = afterLines(text, 1);
    }
    return taken;
  }

  for await (const chunk of chunks) {
    text += chunk.endsWith('\n') ? chunk : `${chunk}\n`;
    yield take(false);
  }
  yield take(true);
}

const isBlank = (cell: string): boolean => cell.trim() === '';

/** The rows below the header, without blank ones and repeats of the header. A row may be short. */
export async function* tableRows(
  chunks: TextChunks,
  name: string,
  header: Header,
): AsyncGenerator<Rows> {
  const { columns, delimiter } = header;
  const width = columns.length;
  const firstLength = columns[0]!.length;
  const isHeader = (row: string[]): boolean =>
    row[0]!.length >= firstLength &&
    !/^\d/.test(row[0]!) &&
    columns.every((column, index) => columnName(row[index] ?? '') === column);
  for await (const batch of rawRows(chunks, name, header)) {
    const kept: Rows = { rows: [], lines: [] };
    batch.rows.forEach((row, index) => {
      if (row.every(isBlank) || isHeader(row)) return;
      const line = batch.lines[index]!;
      if (row.length > width && !row.slice(width).every(isBlank)) {
        const shown = delimiter === '\t' ? 'a tab' : `"${delimiter}"`;
        throw new InputError(
          `${name}, line ${line}: the row has ${row.length} cells and the header has ${width}. Put quotation marks around a cell that holds ${shown}.`,
        );
      }
      kept.rows.push(row);
      kept.lines.push(line);
    });
    yield kept;
  }
}
