// What the start of a text says of its format, where the file's name does not settle it.
import { formulaFields, knownFields } from './fields.ts';
import type { TextFormat } from './names.ts';
import { findHeader } from './table.ts';

const filledLines = (head: string): string[] => head.split('\n').filter((line) => line.trim());

const functionNames = /\b(sin|cos|tan|cot|log|ln|exp|mod|det|lim|max|min|gcd)\b/g;

/** Whether the lines are running text rather than a formula each. */
export function isProse(head: string): boolean {
  const lines = filledLines(head);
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

/** A line that says only "Proof" or "Solution" is a heading, and no table's header. */
function tableFormat(head: string): 'csv' | 'tsv' | undefined {
  const header = findHeader(head, knownFields);
  if (!header) return undefined;
  const { columns, delimiter, line } = header;
  if (columns.length === 1) {
    return line === 1 && [...formulaFields, 'text', 'body', 'content'].includes(columns[0]!)
      ? 'csv'
      : undefined;
  }
  if (delimiter === '\t') return 'tsv';
  return line === 1 ? 'csv' : undefined;
}

const isJsonText = (head: string): boolean => /^\s*(\[\s*\{|[[{])\s*"/.test(head);

/** Lists of bare formulas are often saved as .tex, and exports of JSON as .csv. */
export function correctedFormat(byExtension: TextFormat, head: string): TextFormat {
  if (byExtension === 'csv' || byExtension === 'tsv')
    return isJsonText(head) ? 'json' : byExtension;
  if (byExtension !== 'tex') return byExtension;
  const isDocument =
    /(?<!\\)(\$|\\[([])|\\(begin|section|input|usepackage|document(class|style))\b/;
  return isDocument.test(head) || isProse(head) ? 'tex' : 'lines';
}

export function guessFormat(head: string): TextFormat {
  if (/^\s*<(!doctype html|html)/i.test(head)) return 'html';
  if (/^\s*<(\?xml|posts>|topics>|comments>)/i.test(head)) return 'xml';
  if (isJsonText(head)) return 'json';
  const firstRow = filledLines(head).find((line) => !line.startsWith('#')) ?? '';
  if (/^1(-\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}$/.test(firstRow)) return 'conllu';
  if (/^\s*\\(documentclass|documentstyle|begin\{document\})/m.test(head)) return 'tex';
  return tableFormat(head) ?? 'txt';
}
