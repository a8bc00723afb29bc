import { errorMessage, InputError } from '@mathlens/core/errors';
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { gathered } from '../documents/bytes.ts';
import type { Document } from '../documents/documents.ts';
import { noKnownField, selectFields } from './fields.ts';
import { nothingFound, type Found } from './found.ts';
import { addRecord } from './structured.ts';
import { columnName } from './table.ts';

/** Reads a row group at a time, and only the columns that hold formulas. */
export async function* parquetFormulas({ name, path, bytes }: Document): AsyncGenerator<Found> {
  try {
    const file = path
      ? await asyncBufferFromFile(path)
      : new Uint8Array(await gathered(bytes, name)).buffer;
    const metadata = await parquetMetadataAsync(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const columns = selectFields(names.map(columnName)).indices.map((index) => names[index]!);
    if (columns.length === 0) throw noKnownField(name, 'column');
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const options = { file, metadata, columns, rowStart, rowEnd, compressors };
      const found = nothingFound();
      for (const row of await parquetReadObjects(options)) {
        addRecord(found, row, `${name}, row ${++rowStart}`);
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
