// What the start of a text says of its format, where the file's name does not settle it.
import Papa from 'papaparse';
import { formulaFields, type Fields } from './tables/fields.ts';
import type { TextFormat } from './names.ts';
import { findHeader } from './tables/table.ts';
import { hasWord, isProseLine, isSentence } from './wording.ts';

const filledLines = (head: string): string[] => head.split('\n').filter((line) => line.trim());

/** A line with words around a formula, or with words and no mathematics, as code and YAML have. */
function isWorded(line: string): boolean {
  if (isSentence(line) || isProseLine(line)) return true;
  if (/\$.+\$|\\\(.+\\\)/.test(line)) return hasWord(line.replace(/\\\(.*?\\\)/g, '0'));
  return !/[\\^=]/.test(line) && /\p{Ll}{5}|^\s*[a-z][\w-]{2,}:( [^>]*)?$/u.test(line);
}

/** Whether the lines are running text rather than a formula each. */
export function isProse(head: string): boolean {
  const lines = filledLines(head);
  if (lines.some((line) => /^\s*(\$\$|\\\[|\\begin\{[a-z]+\*?\})\s*$/.test(line))) return true;
  const worded = lines.filter(isWorded);
  // One line of words may be the title of a list, unless it has formulas of its own.
  const isTitle = worded.length === 1 && lines.length > 1 && !/\$|\\\(/.test(worded[0]!);
  return !isTitle && worded.length > lines.length / 4;
}

/** A line that says only "Proof", or "Proof, continued", is a heading and no table's header. */
function tableFormat(head: string, { wanted, areNamed }: Fields): 'csv' | 'tsv' | undefined {
  const header = findHeader(head, wanted);
  if (!header) return undefined;
  const { columns, delimiter, line } = header;
  const [first = '', ...below] = head.split('\n').slice(line - 1);
  const isRunningText = !areNamed && isProse(head) && !below[0]?.startsWith('"');
  if (columns.findLastIndex(Boolean) === 0) {
    const isColumn =
      areNamed || [...formulaFields, 'text', 'body', 'content'].includes(columns[0]!);
    return line === 1 && isColumn && !isRunningText ? 'csv' : undefined;
  }
  const options = { delimiter, newline: '\n', preview: 5, skipEmptyLines: true } as const;
  const rows = Papa.parse<string[]>(below.join('\n'), options).data;
  const full = rows.filter((row) => row.length === columns.length);
  if (delimiter === '\t') return isRunningText && full.length === 0 ? undefined : 'tsv';
  if (isRunningText && first.includes(`${delimiter} `)) return undefined;
  return line === 1 && full.length >= rows.length / 2 ? 'csv' : undefined;
}

const isJsonText = (head: string): boolean => /^\s*(\[\s*\{|[[{])\s*"/.test(head);

const isDump = (head: string): boolean => /^\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]/.test(head);

/** XHTML, or a journal's article. */
const holdsMathml = (head: string): boolean =>
  /<[^<>]{0,999}xmlns[^<>]{0,999}\/Math\/MathML|<(\w+:)?math[\s>][^]*?<\/(\w+:)?m[ino]>/.test(head);

/** Lists of bare formulas are often saved as .tex, and exports of JSON as .csv. */
export function correctedFormat(byExtension: TextFormat, head: string): TextFormat {
  if (byExtension === 'csv' || byExtension === 'tsv')
    return isJsonText(head) ? 'json' : byExtension;
  if (byExtension !== 'tex') return byExtension;
  const isDocument =
    /(?<!\\)(\$|\\[([])|\\(begin|chapter|section|input|include|subfile|(sub)?import|usepackage|document(class|style))\b/;
  return isDocument.test(head) || isProse(head) ? 'tex' : 'lines';
}

/** Which reader suits a file of XML. */
export function xmlKind(head: string): 'dump' | 'html' | 'records' {
  if (isDump(head)) return 'dump';
  const isPage = /<html[\s>]/.test(head.slice(0, 1000));
  return isPage || holdsMathml(head.replace(/<!\[CDATA\[[^]*?(\]\]>|$)/g, '')) ? 'html' : 'records';
}

/** Signs of a markup language that no list of formulas has. */
const markupSigns: [TextFormat, RegExp][] = [
  ['md', /^---\n[\w-]+:|^```/],
  ['org', /^#\+(title|author|options|startup|begin_\w+)\b/im],
  ['rst', /:math:`|^\s*\.\. [a-z-]+::/m],
  ['html', /<\/(p|div|span|script|m[ino]|semantics)>|<math [^>]*alttext=/],
  ['wiki', /<\/math>/],
  ['md', /^```/m],
  ['prose', /^={1,6} \p{Lu}\p{Ll}{2,}[\p{L} ]*=*$/mu],
];

export function guessFormat(head: string, fields: Fields): TextFormat {
  if (/^\s*<(!doctype html|html)/i.test(head)) return 'html';
  if (/^\s*<(\?xml|posts>|topics>|comments>)/i.test(head) || isDump(head)) return 'xml';
  if (isJsonText(head)) return 'json';
  const firstRow = filledLines(head).find((line) => !line.startsWith('#')) ?? '';
  if (/^1(-\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}$/.test(firstRow)) return 'conllu';
  if (/^\s*\\(documentclass|documentstyle|begin\{document\})/m.test(head)) return 'tex';
  const table = tableFormat(head, fields);
  if (table) return table;
  // A list drawn from the web may hold a tag in a formula or two.
  const opensWithTag = /^\s*<[a-z]+[\s>]/.test(head) && /<\/[a-z]+>/.test(head.split('\n')[0]!);
  const lines = filledLines(head);
  const isList = lines.length > 50 && !opensWithTag && !isProse(head);
  return (!isList && markupSigns.find(([, sign]) => sign.test(head))?.[0]) || 'txt';
}
