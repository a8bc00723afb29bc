// The formulas of Markdown and of running text. markdown-it finds the blocks: code, quotes, tables.
// The delimiters follow TeX's rules, since Markdown's math extensions misread `\$` and `\text{$x$}`.
import { mathSpans } from '@mathlens/latex';
import MarkdownIt from 'markdown-it';
import type { TextChunks } from '../documents/decoding.ts';
import { addCell, addFormula, addProse, codeMark, nothingFound, type Found } from './found.ts';
import { addHtml } from './html.ts';
import { wholeParagraphs } from './paragraphs.ts';

type BlockParser = InstanceType<typeof MarkdownIt>;

const stretchLength = 2 ** 20;
const longestStretch = 2 ** 24;

/** What is indented below an admonition, a tab or a footnote is its text, and not code. */
const opensIndentedText = /^(!!! |\?\?\?\+? |=== |\[\^[^\]]+\]:)/;

/** Fences that hold text: MyST's admonitions, bookdown's theorems, and Pandoc's raw LaTeX. */
const textFence =
  /^\{(=(la)?tex|prf:\w+|note|tip|hint|important|warning|caution|attention|danger|seealso|admonition|dropdown|margin|sidebar|topic|figure|(list-)?table|tab-\w+|exercise|solution|theorem|lemma|corollary|proposition|conjecture|definition|example|remark|proof|block2?|asis)[\s,}]/;

/** The options of a MyST directive, such as its label. */
const withoutOptions = (content: string): string =>
  content.replace(/^---\n[^]*?\n---\n|^(\s*:[\w-]+:.*\n)+/, '');

/** Of the front matter, only these keys hold text. */
function withoutFrontMatter(text: string): string {
  return text.replace(
    /^\s*(---|\+\+\+)[ \t]*\n(?=[\w#"-]+\s*[:= ])([^]*?)\n(?:\1|\.\.\.)[ \t]*(?=\n|$)/,
    (_, __, matter: string) => {
      const entries =
        matter.match(/^(title|subtitle|abstract|description)\s*[:=].*(\n[ \t].*)*/gm) ?? [];
      const texts = entries.map((entry) =>
        /^\w+\s*[:=]\s*"/.test(entry) ? entry.replaceAll('\\\\', '\\') : entry,
      );
      const definitions = matter.match(/\\(newcommand|DeclareMathOperator).*\}/g) ?? [];
      return [...definitions, ...texts.map((one) => one.replace(/\s+/g, ' '))].join('\n\n');
    },
  );
}

/** Raw HTML that is a formula, and a line of raw LaTeX that defines a macro, as Pandoc allows. */
const markedFormula =
  /(<math[\s>][^]{0,50000}?<\/math>|<script type=["']math\/tex[^]{0,50000}?<\/script>|^\\(?:(?:re)?newcommand|DeclareMathOperator)\b.*\}$)/m;

/** Text in which no delimiter counts. */
const literal = new RegExp(
  [
    // Addresses
    /\]\((?:https?:|\.{0,2}\/)[^\s)]*\)|https?:\/\/[^\s$]*\$[^\s)>]*|<(?:img|a) [a-z]+="[^<>]*>/,
    // HTML whose content is not text
    /<(?:code|pre|script|style)\b[^<>]*>[^]{0,20000}?<\/(?:code|pre|script|style)>/,
    // Brackets that are escaped so as not to be a link: a citation's number, or words
    /\\\[\d[\d, ]*\\\]|\\[[(][A-Za-z][a-z]{3}[\w ,.'-]*\\[\])]/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

function addParagraphs(found: Found, text: string): void {
  if (!/<math|<script|^\\(re|new|Declare)/m.test(text)) return addProse(found, text, literal);
  // What stands between delimiters is left to them.
  const spans = mathSpans(text);
  let from = 0;
  for (const { 0: marked, index } of text.matchAll(new RegExp(markedFormula, 'gm'))) {
    if (spans.some(({ start, end }) => start < index && index < end)) continue;
    addProse(found, text.slice(from, index), literal);
    from = index + marked.length;
    if (marked.startsWith('\\')) addFormula(found, marked);
    else if (/^<math[^<>]*>[^<]+<\/math>$/.test(marked))
      addFormula(found, marked.replace(/<[^<>]*>/g, ''));
    else addHtml(found, marked);
  }
  addProse(found, text.slice(from), literal);
}

/**
 * Blanks code spans and comments, and keeps the lines in place. GitHub's $`…`$ and MyST's {math}`…`
 * are formulas.
 */
function withoutInlineCode(prose: string): string {
  return prose
    .replace(/\$`([^`\n]+)`\$/g, '$$$1$$')
    .replace(/\{math\}`([^`]{1,2000})`/g, '\\($1\\)')
    .replace(
      /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)\1(?!`)|<!--(?:(?!<!--)[^])*?-->/g,
      (code) => code.replace(/[^\n]+/g, code.startsWith('`') ? codeMark : ' '),
    );
}

/** For each line, whether it begins in the midst of a formula. */
function continuesFormula(lines: readonly string[]): boolean[] {
  const spans = mathSpans(lines.join('\n'));
  let offset = 0;
  let next = 0;
  return lines.map((line) => {
    while (next < spans.length && spans[next]!.end <= offset) next++;
    const inside = next < spans.length && spans[next]!.start < offset;
    offset += line.length + 1;
    return inside;
  });
}

function addMarkdown(found: Found, text: string, parser: BlockParser): void {
  const blocks = parser.parse(text, {});
  const unfenced = text.split('\n');
  for (const { type, map } of blocks) if (type === 'fence') unfenced.fill('', ...map!);
  const lines = withoutInlineCode(unfenced.join('\n')).split('\n');
  const inFormula = continuesFormula(lines);
  let proseStart = 0;
  for (const [index, { type, map, info, content }] of blocks.entries()) {
    if (!map) continue;
    const [start, end] = map;
    // Within a formula, an indent is layout and a ">" is an inequality.
    if (inFormula[start] && type !== 'fence') continue;
    if (type === 'fence' || type === 'code_block') {
      addParagraphs(found, lines.slice(proseStart, start).join('\n'));
      proseStart = end;
    }
    if (type === 'fence' && /^\s*\{?math\}?\s*$/.test(info)) {
      addCell(found, withoutOptions(content));
    } else if (type === 'fence' && textFence.test(info.trim())) {
      addMarkdown(found, withoutOptions(content), parser);
    } else if (type === 'code_block' && opensIndentedText.test(blocks[index - 2]?.content ?? '')) {
      addMarkdown(found, content, parser);
    } else if (type === 'code_block' && /^\s*(\$\$|\\\[|\\begin\{)/.test(content)) {
      // Authors indent a display formula to set it off, and not to make it code.
      addProse(found, content);
    } else if (type === 'blockquote_open') {
      for (let at = start; at < end; at++) lines[at] = lines[at]!.replace(/^(\s*>)+ ?/, '');
    } else if (type === 'tr_open') {
      lines[start] = lines[start]!.replaceAll('\\|', '|');
    }
  }
  addParagraphs(found, lines.slice(proseStart).join('\n'));
}

/** Cuts a long document between two outermost blocks, so that it need not be held whole. */
async function* stretches(chunks: TextChunks, parser: BlockParser): AsyncGenerator<string> {
  let pending = '';
  let limit = stretchLength;
  for await (const chunk of wholeParagraphs(chunks)) {
    pending += chunk;
    if (pending.length < limit) continue;
    const lines = pending.split('\n');
    const inFormula = continuesFormula(lines);
    const last = parser.parse(pending, {}).findLast(({ level, type, map }) => {
      return level === 0 && type !== 'code_block' && map && !inFormula[map[0]];
    });
    const cut = pending.length > longestStretch ? lines.length : (last?.map?.[0] ?? 0);
    yield lines.slice(0, cut).join('\n');
    pending = lines.slice(cut).join('\n');
    limit = pending.length * 2 + stretchLength;
  }
  yield pending;
}

const blockParser = (disabled: string[] = []): BlockParser =>
  new MarkdownIt().disable(['inline', 'reference', ...disabled]);

/** Returns a function that adds the formulas of a short text, such as a notebook's cell. */
export function markdownReader(): (found: Found, text: string) => void {
  const parser = blockParser();
  return (found, text) => addMarkdown(found, withoutFrontMatter(text), parser);
}

async function* formulasWith(chunks: TextChunks, disabled: string[]): AsyncGenerator<Found> {
  const parser = blockParser(disabled);
  let isFirst = true;
  for await (const text of stretches(chunks, parser)) {
    const found = nothingFound();
    addMarkdown(found, isFirst ? withoutFrontMatter(text) : text, parser);
    isFirst = false;
    yield found;
  }
}

export function markdownFormulas(chunks: TextChunks): AsyncGenerator<Found> {
  return formulasWith(chunks, []);
}

/** In plain text, an indent sets off a paragraph or a formula, and `\|` is always a norm. */
export function runningTextFormulas(chunks: TextChunks): AsyncGenerator<Found> {
  return formulasWith(chunks, ['code', 'table']);
}
