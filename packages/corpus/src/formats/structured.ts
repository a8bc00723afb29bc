import { errorMessage, InputError } from '@mathlens/core/errors';
import { joined, type TextChunks } from '../documents/decoding.ts';
import { noKnownField, selectFields } from './fields.ts';
import { addCell, nothingFound, NotFormulas, type Found } from './found.ts';
import { addText } from './html.ts';
import { isObject, jsonLines } from './json-lines.ts';
import { columnName, tableRows, type Header } from './table.ts';

export async function* tableFormulas(
  chunks: TextChunks,
  name: string,
  header: Header,
): AsyncGenerator<Found> {
  const { indices, add } = selectFields(header.columns);
  let checked = false;
  for await (const { rows } of tableRows(chunks, name, header)) {
    if (!checked && rows[0]) {
      checked = true;
      if (/^\s*<(\?xml|math[ >])/.test(rows[0][indices[0]!] ?? '')) {
        throw new NotFormulas(`${name} holds MathML, not LaTeX. Name the file with the LaTeX.`);
      }
    }
    const found = nothingFound();
    for (const row of rows) for (const index of indices) add(found, row[index] ?? '');
    yield found;
  }
}

/** JSON takes the `\f` of `\frac` and the `\t` of `\times` for escapes, and says nothing. */
const swallowedCommand = /\f(rac|orall)|[\b](eta|egin|inom|ar)|\t(imes|heta|ext)|\r(ight|ho)/;

function addJsonCell(found: Found, cell: string, place: string): void {
  if (swallowedCommand.test(cell)) {
    throw new InputError(
      `${place}: the formula ${JSON.stringify(cell.slice(0, 80))} has a single backslash, which JSON reads as an escape. Double each backslash.`,
    );
  }
  addCell(found, cell);
}

/** Adds the known fields of a record, or of the records inside it. Says whether it met any. */
export function addRecord(found: Found, value: unknown, place: string, depth = 0): boolean {
  if (typeof value !== 'object' || value === null || depth > 16) return false;
  const children: unknown[] = Object.values(value);
  const names = Array.isArray(value) ? [] : Object.keys(value).map(columnName);
  const { indices, add } = selectFields(names);
  let met = false;
  for (const child of indices.length > 0 ? indices.flatMap((at) => children[at]) : children) {
    if (indices.length > 0 && typeof child !== 'object') {
      if (add === addCell) addJsonCell(found, String(child ?? ''), place);
      else add(found, String(child ?? ''));
    } else if (addRecord(found, child, place, depth + 1)) met = true;
  }
  return met || indices.length > 0;
}

export async function* jsonLinesFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  let met = false;
  for await (const batch of jsonLines(chunks, name)) {
    const found = nothingFound();
    for (const { line, value } of batch) {
      const place = `${name}, line ${line}`;
      if (typeof value === 'string') addJsonCell(found, value, place);
      if (typeof value === 'string' || addRecord(found, value, place)) met = true;
    }
    yield found;
  }
  if (!met) throw noKnownField(name, 'field');
}

/** Records at any depth, a list of formulas, or texts by their ids. */
export async function* jsonFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  const text = await joined(chunks, name);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${errorMessage(error)}.`);
  }
  const found = nothingFound();
  if (!addRecord(found, value, name)) {
    const items: unknown[] = Object.values(value ?? {});
    if (typeof value !== 'object' || !items.every((item) => typeof item === 'string')) {
      throw noKnownField(name, 'field');
    }
    for (const item of items) {
      if (isObject(value)) addText(found, item);
      else addJsonCell(found, item, name);
    }
  }
  yield found;
}
