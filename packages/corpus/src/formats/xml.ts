import type { TextChunks } from '../documents/decoding.ts';
import type { Fields } from './tables/fields.ts';
import { nothingFound, passOver, type Found } from './found.ts';
import { columnName } from './tables/table.ts';
import { parseXml } from './xml-stream.ts';

/** Posts and comments keep their text in attributes, and topics keep theirs in elements. */
export async function* xmlFormulas(
  chunks: TextChunks,
  name: string,
  fields: Fields,
): AsyncGenerator<Found> {
  let found = nothingFound();
  let last = '';
  let met = false;
  let open: { field: string; text: string } | undefined;
  function add(field: string, text: string): void {
    if (!fields.wanted.includes(field)) return passOver(found, field);
    met = true;
    fields.select([field]).read[0]!.add(found, text);
  }
  const take = (): Found => {
    const taken = found;
    found = nothingFound();
    return taken;
  };
  yield* parseXml(chunks, name, take, {
    onattribute: (field, text) => add(columnName(field), text),
    onopentagname(tag) {
      const field = (last = columnName(tag));
      if (!fields.wanted.includes(field)) return;
      if (open) add(open.field, open.text);
      open = { field, text: '' };
    },
    ontext(text) {
      if (open) open.text += text;
      else if (text.trim()) passOver(found, last);
    },
    onclosetag(tag) {
      if (open?.field !== columnName(tag)) return;
      add(open.field, open.text);
      open = undefined;
    },
  });
  if (!met) throw fields.missing(name, 'field');
}
