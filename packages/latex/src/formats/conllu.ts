// Writes and reads operator trees as CoNLL-U.
import { TOKEN_KINDS, type Token } from '../lex/lexeme.ts';
import { tokenize } from '../lex/tokens.ts';
import { LatexError } from '../errors.ts';
import type { OperatorTree } from '../tree.ts';

/** A fault in a CoNLL-U file. `line` is counted from 1. */
export class ConlluError extends Error {
  override name = 'ConlluError';
  readonly line: number;
  /** The message without the line. */
  readonly problem: string;

  constructor(line: number, problem: string) {
    super(`line ${line}: ${problem}`);
    this.line = line;
    this.problem = problem;
  }
}

/**
 * One sentence of CoNLL-U, with the blank line that ends it. XPOS is the token's kind. `id` is its
 * `sent_id`, which must differ between the sentences of a file.
 */
export function toConllu({ latex, tokens, heads }: OperatorTree, id = 1): string {
  const rows = tokens.map(({ text, kind, start, end }, index) => {
    const head = heads[index]!;
    const relation = head === 0 ? 'root' : 'dep';
    return [
      index + 1,
      text,
      '_',
      'X',
      kind,
      '_',
      head,
      relation,
      '_',
      `TokenRange=${start}:${end}`,
    ].join('\t');
  });
  // One space for each character keeps the ranges true.
  return `# sent_id = ${id}\n# text = ${latex.replace(/\s/g, ' ')}\n${rows.join('\n')}\n\n`;
}

interface Row {
  line: number;
  form: string;
  head: number;
  kind?: Token['kind'];
  range?: [start: number, end: number];
}

const UNPRINTABLE = /[\p{Cc}\p{Co}\p{Cs}\p{Cn}\ufffd]/u;
const INVISIBLE = /[\u2800\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

function readRow(text: string, line: number, id: number): Row | undefined {
  const columns = text.includes('\t')
    ? text.split('\t').map((column) => column.trim())
    : text.split(/\s+/);
  // Multiword ranges and empty nodes are no part of the basic tree.
  if (/^\d+[-.]\d+$/.test(columns[0]!)) return undefined;
  if (columns.length < 7) {
    throw new ConlluError(
      line,
      `a token needs ten columns parted by tabs, and this line has ${columns.length}`,
    );
  }
  if (columns[0] !== String(id)) {
    const mend = columns[0] === '1' ? 'put a blank line between trees' : 'number the tokens from 1';
    throw new ConlluError(line, `the ID is ${columns[0]} where ${id} is due; ${mend}`);
  }
  const form = columns[1]!.replace(INVISIBLE, '');
  if (/\s/.test(form))
    throw new ConlluError(line, `the token "${form}" holds white space; split it`);
  if (UNPRINTABLE.test(form) || !/\P{M}/u.test(form)) {
    throw new ConlluError(
      line,
      'the token is empty or not printable; check column 2 and the encoding',
    );
  }
  if (!/^\d+$/.test(columns[6]!)) {
    throw new ConlluError(
      line,
      `the head "${columns[6]}" is not a token's ID; write 0 for the root`,
    );
  }
  const range = /TokenRange=(\d+):(\d+)/.exec(columns[9] ?? '');
  return {
    line,
    form,
    kind: TOKEN_KINDS.find((kind) => kind === columns[4]),
    head: Number(columns[6]),
    range: range ? [Number(range[1]), Number(range[2])] : undefined,
  };
}

function checkTree(rows: Row[]): void {
  const roots = rows.filter(({ head }) => head === 0);
  const stray = rows.find(({ head }) => head > rows.length);
  if (stray)
    throw new ConlluError(
      stray.line,
      `the head is ${stray.head}, but the tree has ${rows.length} tokens`,
    );
  if (roots.length !== 1) {
    throw new ConlluError(
      (roots[1] ?? rows[0]!).line,
      `the tree has ${roots.length} roots; give just one token the head 0`,
    );
  }
  // Follows the heads up from each token in turn. `climbs` has the token from which each was first reached.
  const climbs = new Int32Array(rows.length).fill(-1);
  rows.forEach((_, climb) => {
    let node = climb;
    for (; node >= 0 && climbs[node] === -1; node = rows[node]!.head - 1) climbs[node] = climb;
    if (node >= 0 && climbs[node] === climb) {
      throw new ConlluError(
        rows[node]!.line,
        'the heads run in a circle that never reaches the root',
      );
    }
  });
}

function kindOf(form: string): Token['kind'] {
  try {
    const tokens = tokenize(form);
    return tokens.length === 1 ? tokens[0]!.kind : 'word';
  } catch (error) {
    if (error instanceof LatexError) return 'symbol';
    throw error;
  }
}

/** Where each form stands in `latex`, if all of them do. */
function findSpans(rows: Row[], latex: string): [number, number][] | undefined {
  if (rows.every(({ range }) => range && range[0] < range[1] && range[1] <= latex.length)) {
    return rows.map(({ range }) => range!);
  }
  const spans: [number, number][] = [];
  for (const { form } of rows) {
    const start = latex.indexOf(form, spans.at(-1)?.[1] ?? 0);
    if (start < 0) return undefined;
    spans.push([start, start + form.length]);
  }
  return spans;
}

function treeOf(rows: Row[], text: string | undefined): OperatorTree {
  checkTree(rows);
  const found = text === undefined ? undefined : findSpans(rows, text);
  const latex = found ? text! : rows.map(({ form }) => form).join(' ');
  const spans =
    found ??
    findSpans(
      rows.map((row) => ({ ...row, range: undefined })),
      latex,
    )!;
  const tokens = rows.map(({ form, kind }, index): Token => {
    const [start, end] = spans[index]!;
    return { text: form, start, end, kind: kind ?? kindOf(form) };
  });
  return { latex, tokens, heads: rows.map(({ head }) => head), unknownCommands: [] };
}

/**
 * The trees of a CoNLL-U or CoNLL-X file, from its ID, FORM and HEAD columns. A tree's `latex` is
 * its `# text`, or else its tokens joined by spaces. Throws a `ConlluError`.
 */
export function readConllu(text: string): OperatorTree[] {
  const trees: OperatorTree[] = [];
  let rows: Row[] = [];
  let latex: string | undefined;
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  [...lines, ''].forEach((line, index) => {
    const content = line.trim();
    if (content === '') {
      if (rows.length === 0) return;
      trees.push(treeOf(rows, latex));
      rows = [];
      latex = undefined;
    } else if (content.startsWith('#')) latex = /^\s*#\s*text\s*= ?(.*)/.exec(line)?.[1] ?? latex;
    else {
      const row = readRow(content, index + 1, rows.length + 1);
      if (row) rows.push(row);
    }
  });
  return trees;
}
