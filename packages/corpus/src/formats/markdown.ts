// The formulas of Markdown and of running text. markdown-it finds the blocks: code, quotes, tables.
// The delimiters follow TeX's rules, since Markdown's math extensions misread `\$` and `\text{$x$}`.
import { mathSpans } from '@mathlens/latex';
import MarkdownIt from 'markdown-it';
import type { TextChunks } from '../documents/decoding.ts';
import { addCell, addProse, nothingFound, type Found } from './found.ts';
import { wholeParagraphs } from './paragraphs.ts';

type BlockParser = InstanceType<typeof MarkdownIt>;

const stretchLength = 2 ** 20;
const longestStretch = 2 ** 24;

/** What is indented below an admonition, a tab or a footnote is its text, and not code. */
const opensIndentedText = /^(!!! |\?\?\?\+? |=== |\[\^[^\]]+\]:)/;

/** Blanks code spans and comments, and keeps the lines in place. GitHub's $`…`$ is a formula. */
function withoutInlineCode(prose: string): string {
  return prose
    .replace(/\$`([^`\n]+)`\$/g, '$$$1$$')
    .replace(
      /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)\1(?!`)|<!--(?:(?!<!--)[^])*?-->/g,
      (code) => code.replace(/[^\n]+/g, ' '),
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
      addProse(found, lines.slice(proseStart, start).join('\n'));
      proseStart = end;
    }
    if (type === 'fence' && /^\s*\{?math\}?\s*$/.test(info)) {
      addCell(found, content);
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
  addProse(found, lines.slice(proseStart).join('\n'));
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

async function* formulasWith(chunks: TextChunks, disabled: string[]): AsyncGenerator<Found> {
  const parser = new MarkdownIt().disable(['inline', 'reference', ...disabled]);
  for await (const text of stretches(chunks, parser)) {
    const found = nothingFound();
    addMarkdown(found, text, parser);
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
