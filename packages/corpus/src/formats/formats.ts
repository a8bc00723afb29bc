// Chooses the reader of a document's format.
import { peek } from '../documents/bytes.ts';
import { joined, linesOf, textOf, wholeLines, type TextChunks } from '../documents/decoding.ts';
import type { Document } from '../documents/documents.ts';
import { withLineFeeds } from '../documents/line-ends.ts';
import { isDefinition } from './definition-lines.ts';
import { withDefinitions } from './definitions.ts';
import { fieldsNamed, type Fields } from './tables/fields.ts';
import { extensionOf } from '../documents/folders.ts';
import { addCell, addLine, leaveOut, nothingFound, NotFormulas, type Found } from './found.ts';
import { goldFormulas } from './gold.ts';
import { correctedFormat, guessFormat, isProse, xmlKind } from './guessing.ts';
import { addHtml } from './html.ts';
import { formulaFormats, namedFormat, type FormulaFormat, type TextFormat } from './names.ts';
import {
  jsonFormulas,
  jsonLinesFormulas,
  tableFormulas,
  workbookFormulas,
} from './tables/structured.ts';
import { findHeader } from './tables/table.ts';
import { xmlFormulas } from './xml.ts';

type Reader = (chunks: TextChunks, name: string, fields: Fields) => AsyncGenerator<Found>;

const headLength = 1 << 15;

/** A formula a line. A line that holds just a macro's definition serves the lines below it. */
async function* lineFormulas(chunks: TextChunks, add: typeof addCell): AsyncGenerator<Found> {
  let found = nothingFound();
  for await (const chunk of chunks) {
    for (const line of linesOf(chunk)) {
      if (isDefinition(line)) {
        yield found;
        found = { ...nothingFound(), macros: `${found.macros ?? ''}${line}\n` };
      } else add(found, line);
    }
    yield found;
    found = { ...nothingFound(), macros: found.macros };
  }
}

/** The reader of a format that is read whole. */
const wholeReader = (read: (text: string) => Found): Reader =>
  async function* (chunks, name) {
    yield* withDefinitions([read(await joined(chunks, name))]);
  };

const htmlFormulas = wholeReader((html) => {
  const found = nothingFound();
  addHtml(found, html);
  return found;
});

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
  return (chunks, name, fields) => {
    const header = findHeader(head, fields.wanted);
    if (header) return tableFormulas(chunks, name, header, fields);
    throw fields.missing(
      name,
      'column',
      ' Read a list of formulas with no header with --as lines.',
    );
  };
}

async function readerOf(format: TextFormat, head: string, document: Document): Promise<Reader> {
  switch (format) {
    case 'csv':
    case 'tsv':
      return tableReader(head);
    case 'json':
    case 'jsonl':
      return jsonReader(format, head);
    case 'ipynb':
      return jsonFormulas;
    case 'xml':
      if (xmlKind(head) === 'dump') return (await import('./wikitext.ts')).dumpFormulas;
      return xmlKind(head) === 'html' ? htmlFormulas : xmlFormulas;
    case 'wiki':
      if (xmlKind(head) === 'dump') return readerOf('xml', head, document);
      return wholeReader((await import('./wikitext.ts')).wikitextFormulas);
    case 'rst':
      return wholeReader((await import('./rst.ts')).rstFormulas);
    case 'org':
      return wholeReader((await import('./org.ts')).orgFormulas);
    case 'html':
      return htmlFormulas;
    case 'tex': {
      const { texFormulas } = await import('./tex.ts');
      return (chunks) => texFormulas(chunks, document);
    }
    case 'conllu':
      return goldFormulas;
    case 'md':
    case 'prose': {
      const { markdownFormulas, runningTextFormulas } = await import('./markdown.ts');
      const read = format === 'md' ? markdownFormulas : runningTextFormulas;
      return (chunks) => withDefinitions(read(chunks));
    }
    case 'lines':
      return (chunks) => lineFormulas(chunks, addCell);
    case 'txt':
      return isProse(head)
        ? readerOf('prose', head, document)
        : (chunks) => lineFormulas(chunks, addLine);
  }
}

const codeExtensions = /^(r|py|jl|[cm]?[jt]s|sh|c|cpp|h|java|rs|go|lean|css|ya?ml|toml|ini)$/;

/** A whole document in one of these may well be a single line. */
const ignoresLines = (format: TextFormat, read: Reader): boolean =>
  read === jsonFormulas || format === 'xml' || format === 'html';

/** Reads a document as `as` says, or else as its extension says, or else as its content suggests. */
export async function* formulasOf(
  document: Document,
  as?: FormulaFormat,
  fields = fieldsNamed(),
): AsyncGenerator<Found> {
  const { name } = document;
  const extension = extensionOf(name);
  // Spreadsheets and treebanks use .txt too, so it says no more than a missing extension.
  const format = namedFormat(formulaFormats, extension === 'txt' ? '' : extension, as);
  if (!format && codeExtensions.test(extension)) {
    throw new NotFormulas(
      `${name} is code or settings, to judge by its extension. To read the formulas between its dollars, give --as prose.`,
    );
  }
  if (format === 'tex' && (await (await import('./tex.ts')).isIncludedByAnother(document))) return;
  const bytes = await peek(document.bytes, 4);
  const magic = Buffer.concat(bytes.head, 4).toString('latin1');
  if (format === 'parquet' || (!format && magic === 'PAR1')) {
    const { parquetFormulas } = await import('./tables/parquet.ts');
    return yield* parquetFormulas({ ...document, bytes: bytes.whole }, fields);
  }
  if (format === 'xlsx')
    return yield* workbookFormulas({ ...document, bytes: bytes.whole }, fields);
  if (magic === '%PDF') throw new NotFormulas(`${name} is a PDF. Name its LaTeX source.`);
  const { head, whole } = await peek(textOf(bytes.whole, name), 2 * headLength);
  // The same length whatever the chunks were, so that packing a file cannot change its format.
  const start = withLineFeeds(head.join('').slice(0, 2 * headLength)).slice(0, headLength);
  if (!start.trim() && start.length < headLength) return;
  const chosen = format
    ? as
      ? format
      : correctedFormat(format, start)
    : guessFormat(start, fields);
  const read = await readerOf(chosen, start, document);
  const dropped = nothingFound();
  const onLongLine = (): void => leaveOut(dropped, 'too-long');
  // A record may hold a whole book.
  const longLine = read === jsonLinesFormulas ? 64 * 2 ** 20 : undefined;
  yield* read(
    wholeLines(whole, name, ignoresLines(chosen, read) ? {} : { onLongLine, longLine }),
    name,
    fields,
  );
  if (dropped.leftOut) yield dropped;
}
