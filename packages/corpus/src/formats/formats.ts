// Chooses the reader of a document's format.
import { peek } from '../documents/bytes.ts';
import { decode, joined, linesOf, type TextChunks } from '../documents/decoding.ts';
import type { Document } from '../documents/documents.ts';
import { knownFields, noKnownField } from './fields.ts';
import { extensionOf } from '../documents/folders.ts';
import { addCell, nothingFound, NotFormulas, type Found } from './found.ts';
import { goldFormulas } from './gold.ts';
import { correctedFormat, guessFormat, isProse } from './guessing.ts';
import { addHtml } from './html.ts';
import { formulaFormats, namedFormat, type FormulaFormat, type TextFormat } from './names.ts';
import { jsonFormulas, jsonLinesFormulas, tableFormulas } from './structured.ts';
import { findHeader } from './table.ts';
import { isDefinition, texFormulas } from './tex.ts';
import { xmlFormulas } from './xml.ts';

type Reader = (chunks: TextChunks, name: string) => AsyncGenerator<Found>;

const headLength = 1 << 15;

/** A formula a line. A line that holds just a macro's definition serves the lines below it. */
async function* lineFormulas(chunks: TextChunks): AsyncGenerator<Found> {
  let found = nothingFound();
  for await (const chunk of chunks) {
    for (const line of linesOf(chunk)) {
      if (isDefinition(line)) {
        yield found;
        found = { ...nothingFound(), macros: `${found.macros ?? ''}${line}\n` };
      } else addCell(found, line);
    }
    yield found;
    found = { ...nothingFound(), macros: found.macros };
  }
}

async function* htmlFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  const found = nothingFound();
  addHtml(found, await joined(chunks, name));
  yield found;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Data sets come with either extension on one JSON document and on JSON Lines. */
function jsonReader(format: 'json' | 'jsonl', head: string): Reader {
  const [first = '', ...rest] = head.trim().split('\n');
  const isDocument =
    format === 'json'
      ? rest.length === 0 || !isJson(first)
      : /^\s*(\[|\{\s*\n)/.test(head) && !isJson(first);
  return isDocument ? jsonFormulas : jsonLinesFormulas;
}

function tableReader(head: string): Reader {
  const header = findHeader(head, knownFields);
  return (chunks, name) => {
    if (header) return tableFormulas(chunks, name, header);
    throw noKnownField(name, 'column', ' Read a list of formulas with no header with --as lines.');
  };
}

async function readerOf(format: TextFormat, head: string): Promise<Reader> {
  switch (format) {
    case 'csv':
    case 'tsv':
      return tableReader(head);
    case 'json':
    case 'jsonl':
      return jsonReader(format, head);
    case 'xml':
      return xmlFormulas;
    case 'html':
      return htmlFormulas;
    case 'tex':
      return texFormulas;
    case 'conllu':
      return goldFormulas;
    case 'md':
      return (await import('./markdown.ts')).markdownFormulas;
    case 'prose':
      return (await import('./markdown.ts')).runningTextFormulas;
    case 'lines':
      return lineFormulas;
    case 'txt':
      return readerOf(isProse(head) ? 'prose' : 'lines', head);
  }
}

/** Reads a document as `as` says, or else as its extension says, or else as its content suggests. */
export async function* formulasOf(document: Document, as?: FormulaFormat): AsyncGenerator<Found> {
  const { name } = document;
  const extension = extensionOf(name);
  // Spreadsheets and treebanks use .txt too, so it says no more than a missing extension.
  const format = namedFormat(formulaFormats, extension === 'txt' ? '' : extension, as);
  const bytes = await peek(document.bytes, 4);
  const magic = Buffer.concat(bytes.head, 4).toString('latin1');
  if (format === 'parquet' || (!format && magic === 'PAR1')) {
    const { parquetFormulas } = await import('./parquet.ts');
    return yield* parquetFormulas({ ...document, bytes: bytes.whole });
  }
  if (magic === '%PDF') throw new NotFormulas(`${name} is a PDF. Name its LaTeX source.`);
  const { head, whole } = await peek(decode(bytes.whole, name), headLength);
  // The same length whatever the chunks were, so that packing a file cannot change its format.
  const start = head.join('').slice(0, headLength);
  if (!start.trim() && start.length < headLength) return;
  const named = format && (as ? format : correctedFormat(format, start));
  const read = await readerOf(named ?? guessFormat(start), start);
  yield* read(whole, name);
}
