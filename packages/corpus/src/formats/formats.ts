import { peek } from '../documents/bytes.ts';
import { decode, joined, linesOf, type TextChunks } from '../documents/decoding.ts';
import type { Document } from '../documents/documents.ts';
import { knownFields, noKnownField } from './fields.ts';
import { extensionOf } from '../documents/folders.ts';
import { addCell, nothingFound, NotFormulas, type Found } from './found.ts';
import { goldFormulas } from './gold.ts';
import { addHtml } from './html.ts';
import { markdownFormulas } from './markdown.ts';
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

const functionNames = /\b(sin|cos|tan|cot|log|ln|exp|mod|det|lim|max|min|gcd)\b/g;

/** Whether the lines are running text rather than a formula each. */
function isProse(lines: string[]): boolean {
  if (lines.some((line) => /^\s*(\$\$|\\\[|\\begin\{[a-z]+\*?\})\s*$/.test(line))) return true;
  const sentences = lines.filter((line) => {
    const outside = line
      .replace(/\\[A-Za-z]+|\\.|\$+[^$]*\$+|\{[^{}]*\}|%.*/g, '0')
      .replace(functionNames, '0');
    return /\b[A-Za-z]{2,},? [A-Za-z]+,? [A-Za-z]{3,}/.test(outside);
  });
  return sentences.length > 1
    ? sentences.length > lines.length / 4
    : lines.length === sentences.length;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Chooses by the content where that is telling, and by the extension where it is not. */
function readerFor(name: string, head: string): Reader {
  const extension = extensionOf(name);
  const lines = head.split('\n').filter((line) => line.trim());
  if (/^(md|markdown)$/.test(extension)) return markdownFormulas;
  if (/^html?$/.test(extension) || /^\s*<(!doctype html|html)/i.test(head)) return htmlFormulas;
  if (extension === 'xml' || /^\s*<(\?xml|posts>|topics>|comments>)/i.test(head))
    return xmlFormulas;
  if (/^(jsonl|ndjson)$/.test(extension)) {
    return /^\s*(\[|\{\s*\n)/.test(head) && !isJson(lines[0]!) ? jsonFormulas : jsonLinesFormulas;
  }
  if (extension === 'json' || /^\s*(\[\s*\{|[[{])\s*"/.test(head)) {
    return lines.length > 1 && isJson(lines[0]!) ? jsonLinesFormulas : jsonFormulas;
  }
  const firstRow = lines.find((line) => !line.startsWith('#')) ?? '';
  if (
    /^conll[ux]?$/.test(extension) ||
    /^1(-\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}$/.test(firstRow)
  ) {
    return goldFormulas;
  }
  if (/^\s*\\(documentclass|documentstyle|begin\{document\})/m.test(head)) return texFormulas;
  if (/^(tex|ltx)$/.test(extension)) {
    const delimited = /(?<!\\)(\$|\\[([])|\\(begin|section|input|usepackage)\b/.test(head);
    return delimited || isProse(lines) ? texFormulas : lineFormulas;
  }

  const isTable = /^(csv|tsv|tab)$/.test(extension);
  const header = findHeader(head, knownFields);
  if (header && (isTable || header.line === 1 || header.delimiter === '\t')) {
    return (chunks) => tableFormulas(chunks, name, header);
  }
  if (isTable) {
    throw noKnownField(
      name,
      'column',
      ' A list of formulas with no header is read from a .txt file.',
    );
  }
  return isProse(lines) ? markdownFormulas : lineFormulas;
}

export async function* formulasOf(document: Document): AsyncGenerator<Found> {
  const { name } = document;
  const bytes = await peek(document.bytes, 4);
  const magic = Buffer.concat(bytes.head, 4).toString('latin1');
  if (magic === 'PAR1' || extensionOf(name) === 'parquet') {
    const { parquetFormulas } = await import('./parquet.ts');
    return yield* parquetFormulas({ ...document, bytes: bytes.whole });
  }
  if (magic === '%PDF') throw new NotFormulas(`${name} is a PDF. Name its LaTeX source.`);
  const { head, whole } = await peek(decode(bytes.whole, name), headLength);
  // The same length whatever the chunks were, so that packing a file cannot change its format.
  const start = head.join('').slice(0, headLength);
  if (start.trim() || start.length === headLength) yield* readerFor(name, start)(whole, name);
}
