import { errorMessage, InputError } from '@mathlens/core/errors';
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { gathered } from '../../documents/bytes.ts';
import type { Document } from '../../documents/documents.ts';
import type { Fields } from './fields.ts';
import { nothingFound, passOver, type Found } from '../found.ts';
import { addRecord } from './structured.ts';
import { columnName } from './table.ts';

function namesInside({ children }: SchemaTree, fields: Fields): boolean {
  const names = children.map(({ element }) => columnName(element.name));
  return (
    fields.select(names).read.length > 0 || children.some((child) => namesInside(child, fields))
  );
}

/** Reads a row group at a time, and only the columns that hold formulas. */
export async function* parquetFormulas(
  { name, path, bytes }: Document,
  fields: Fields,
): AsyncGenerator<Found> {
  try {
    const file = path
      ? await asyncBufferFromFile(path)
      : new Uint8Array(await gathered(bytes, name)).buffer;
    const metadata = await parquetMetadataAsync(file);
    const { children } = parquetSchema(metadata);
    const names = children.map(({ element }) => element.name);
    const { read, others } = fields.select(names.map(columnName));
    // A column of lists or records, such as the turns of a chat, may have fields to read inside.
    const nested = others.filter((index) => namesInside(children[index]!, fields));
    const columns = [...read.map(({ index }) => index), ...nested].map((index) => names[index]!);
    if (columns.length === 0) throw fields.missing(name, 'column');
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const options = { file, metadata, columns, rowStart, rowEnd, compressors };
      const found = nothingFound();
      for (const other of names) if (!columns.includes(other)) passOver(found, columnName(other));
      for (const row of await parquetReadObjects(options)) {
        addRecord(found, row, { place: `${name}, row ${++rowStart}`, fields });
      }
      yield found;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} is not a Parquet file that can be read (${errorMessage(error)}). Copy it again, or save it as JSON Lines.`,
    );
  }
}
