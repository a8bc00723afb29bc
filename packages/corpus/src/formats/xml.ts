import { InputError } from '@mathlens/core/errors';
import { Parser } from 'htmlparser2';
import type { TextChunks } from '../documents/decoding.ts';
import type { Fields } from './fields.ts';
import { nothingFound, passOver, type Found } from './found.ts';
import { columnName } from './table.ts';

/** Posts and comments keep their text in attributes, and topics keep theirs in elements. */
export async function* xmlFormulas(
  chunks: TextChunks,
  name: string,
  fields: Fields,
): AsyncGenerator<Found> {
  let found = nothingFound();
  let last = '';
  let met = false;
  let ended = false;
  let open: { field: string; text: string } | undefined;
  function add(field: string, text: string): void {
    if (!fields.wanted.includes(field)) return passOver(found, field);
    met = true;
    fields.select([field]).read[0]!.add(found, text);
  }
  const parser = new Parser(
    {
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
        if (ended) {
          throw new InputError(`${name} ends before </${tag}>, so it is cut short. Copy it again.`);
        }
        if (open?.field !== columnName(tag)) return;
        add(open.field, open.text);
        open = undefined;
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of chunks) {
    parser.write(chunk);
    yield found;
    found = nothingFound();
  }
  ended = true;
  parser.end();
  if (!met) throw fields.missing(name, 'field');
}
