import { InputError } from '@mathlens/core/errors';
import { Parser } from 'htmlparser2';
import type { TextChunks } from '../documents/decoding.ts';
import { formulaFields, knownFields, noKnownField } from './fields.ts';
import { addCell, nothingFound, type Found } from './found.ts';
import { addText } from './html.ts';

/** Posts and comments keep their text in attributes, and topics keep theirs in elements. */
export async function* xmlFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  let found = nothingFound();
  let met = false;
  let ended = false;
  let open: { field: string; text: string } | undefined;
  function add(field: string, text: string): void {
    if (!knownFields.includes(field)) return;
    met = true;
    (formulaFields.includes(field) ? addCell : addText)(found, text);
  }
  const parser = new Parser(
    {
      onattribute: (field, text) => add(field.toLowerCase(), text),
      onopentagname(tag) {
        const field = tag.toLowerCase();
        if (!knownFields.includes(field)) return;
        if (open) add(open.field, open.text);
        open = { field, text: '' };
      },
      ontext(text) {
        if (open) open.text += text;
      },
      onclosetag(tag) {
        if (ended) {
          throw new InputError(`${name} ends before </${tag}>, so it is cut short. Copy it again.`);
        }
        if (open?.field !== tag.toLowerCase()) return;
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
  if (!met) throw noKnownField(name, 'field');
}
