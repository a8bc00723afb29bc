// The formulas of tables, workbooks and JSON.
import { errorMessage, InputError } from '@mathlens/core/errors';
import { joined, type TextChunks } from '../../documents/decoding.ts';
import type { Document } from '../../documents/documents.ts';
import { withDefinitions } from '../definitions.ts';
import type { AddValue, Fields } from './fields.ts';
import {
  addCell,
  addLine,
  leaveOut,
  nothingFound,
  NotFormulas,
  passOver,
  type Found,
} from '../found.ts';
import { addHtml, addText } from '../html.ts';
import { isObject, jsonLines } from './json-lines.ts';
import { columnName, tableRows, type Header } from './table.ts';

const isMathml = (value: string): boolean => /^\s*<(\?xml|math[\s>])/.test(value);

function addValue(found: Found, value: string, add: AddValue): void {
  if (isMathml(value)) addHtml(found, value);
  else add(found, value);
}

export async function* tableFormulas(
  chunks: TextChunks,
  name: string,
  header: Header,
  fields: Fields,
): AsyncGenerator<Found> {
  const { read, others } = fields.select(header.columns);
  let isFirst = true;
  for await (const { rows } of tableRows(chunks, name, header)) {
    const found = nothingFound();
    for (const row of rows)
      for (const { index, add } of read) addValue(found, row[index] ?? '', add);
    if (isFirst && rows[0]) {
      isFirst = false;
      if (found.formulas.length === 0 && isMathml(rows[0][read[0]!.index] ?? ''))
        throw new NotFormulas(`${name} holds MathML, not LaTeX. Name the file with the LaTeX.`);
      for (const index of others) passOver(found, header.columns[index]!);
    }
    yield found;
  }
}

export async function* workbookFormulas(
  { name, bytes }: Document,
  fields: Fields,
): AsyncGenerator<Found> {
  const { readSheets } = await import('./workbook.ts');
  const sheets = await readSheets(bytes, name, fields.wanted);
  if (sheets.length > 0 && sheets.every(({ columns }) => columns.length === 0))
    throw fields.missing(name, 'column');
  for (const { name: sheet, columns, rows } of sheets) {
    const found = nothingFound();
    const { read, others } = fields.select(columns);
    if (columns.length === 0) found.otherSheets = [`"${sheet}" of ${name}`];
    for (const index of others) passOver(found, columns[index]!);
    for (const { cells } of rows) {
      for (const { index, add } of read) {
        const cell = cells[index] ?? '';
        if (cell instanceof Date) leaveOut(found, 'date');
        else addValue(found, cell, add);
      }
    }
    yield found;
  }
}

/** JSON takes the `\f` of `\frac` and the `\t` of `\times` for escapes, and says nothing. */
const swallowedCommand = /\f(rac|orall)|[\b](eta|egin|inom|ar)|\t(imes|heta|ext)|\r(ight|ho)/;

function addJsonCell(found: Found, cell: string, place: string, add: AddValue): void {
  if (swallowedCommand.test(cell)) {
    throw new InputError(
      `${place}: the formula ${JSON.stringify(cell.slice(0, 80))} has a single backslash, which JSON reads as an escape. Double each backslash.`,
    );
  }
  addValue(found, cell, add);
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Adds the chosen fields of a record, and of the records inside it. Says whether it met any. */
export function addRecord(
  found: Found,
  value: unknown,
  context: { place: string; fields: Fields },
  depth = 0,
): boolean {
  if (!isNested(value) || depth > 16) return false;
  const children: unknown[] = Object.values(value);
  const addInner = (child: unknown): boolean => addRecord(found, child, context, depth + 1);
  if (Array.isArray(value)) return children.map(addInner).includes(true);

  const names = Object.keys(value).map(columnName);
  const { read, others } = context.fields.select(names);
  for (const { index, add } of read) {
    for (const child of [children[index]].flat(4)) {
      if (!isNested(child)) {
        if (add === addCell) addJsonCell(found, String(child ?? ''), context.place, add);
        else addValue(found, String(child ?? ''), add);
      } else if (!addInner(child)) {
        // Texts by their keys, such as the choices A to D.
        for (const text of Object.values(child)) if (typeof text === 'string') addText(found, text);
      }
    }
  }
  const hasFormulaField = !context.fields.areNamed && read[0]?.add === addCell;
  const unread = others.filter((index) => hasFormulaField || !addInner(children[index]));
  const met = read.length > 0 || unread.length < others.length;
  if (met) for (const index of unread) passOver(found, names[index]!);
  return met;
}

export async function* jsonLinesFormulas(
  chunks: TextChunks,
  name: string,
  fields: Fields,
): AsyncGenerator<Found> {
  let [met, isEmpty] = [false, true];
  for await (const batch of jsonLines(chunks, name)) {
    const found = nothingFound();
    for (const { line, value } of batch) {
      const place = `${name}, line ${line}`;
      isEmpty = false;
      if (typeof value === 'string') addJsonCell(found, value, place, addLine);
      if (typeof value === 'string' || addRecord(found, value, { place, fields })) met = true;
    }
    yield found;
  }
  if (!met && !isEmpty) throw fields.missing(name, 'field');
}

const isNotebook = (value: unknown): value is Record<string, unknown> =>
  isObject(value) &&
  [value.cells, value.worksheets].some(Array.isArray) &&
  ('nbformat' in value || JSON.stringify(value).includes('"cell_type"'));

/** Records at any depth, a list of formulas, texts by their ids, or a notebook. */
export async function* jsonFormulas(
  chunks: TextChunks,
  name: string,
  fields: Fields,
): AsyncGenerator<Found> {
  const text = await joined(chunks, name);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${errorMessage(error)}.`);
  }
  if (isNotebook(value)) {
    const { notebookFormulas } = await import('../notebook.ts');
    return yield* withDefinitions([notebookFormulas(value)]);
  }
  const found = nothingFound();
  const items: unknown[] = isNested(value) ? Object.values(value) : [value];
  const isRecord =
    isObject(value) &&
    (fields.areNamed || Object.keys(value).some((key) => fields.wanted.includes(columnName(key))));
  if (isNested(value) && !isRecord && items.every((item) => typeof item === 'string')) {
    for (const item of items) {
      if (isObject(value)) addText(found, item);
      else addJsonCell(found, item, name, addLine);
    }
  } else if (!addRecord(found, value, { place: name, fields })) {
    throw fields.missing(name, 'field');
  }
  yield found;
}
