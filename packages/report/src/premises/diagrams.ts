// Rewrites a commutative diagram of xy-pic as an array, where each arrow has a cell of its own.
import { argumentAt, splitOutside } from './groups.ts';

interface Arrow {
  down: number;
  right: number;
  style: string;
  /** The labels to the left and to the right of its direction, as `^` and `_` place them. */
  left: string;
  other: string;
}

const arrowStart = /^\s*((?:@(?:[_^=23]?\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\/[^/]*\/|=)\s*)*)/;
const direction = /^\s*\[([udlr]+)\]/;
const labelStart = /^\s*([_^|])\s*(?:-|[<>]*\([\d.]+\)|[<>]+)?(?:\*\+*)?/;

/** Reads what follows `\ar`, and returns the rest too. Undefined for an arrow of another kind. */
function arrowIn(text: string): { arrow: Arrow; rest: string } | undefined {
  const arrow = { down: 0, right: 0, style: '', left: '', other: '' };
  for (let rest = text; ;) {
    const [styles, steps, label] = [arrowStart, direction, labelStart].map((one) => one.exec(rest));
    if (styles![1]) {
      arrow.style += styles![1];
      rest = rest.slice(styles![0].length);
    } else if (steps) {
      const times = (step: string): number => steps[1]!.split(step).length - 1;
      [arrow.down, arrow.right] = [times('d') - times('u'), times('r') - times('l')];
      rest = rest.slice(steps[0].length);
    } else if (label) {
      const { value, end } = argumentAt(rest, label[0].length);
      if (value !== '\\hole') arrow[label[1] === '_' ? 'other' : 'left'] += ` ${value}`;
      rest = rest.slice(end);
    } else return arrow.down || arrow.right ? { arrow, rest } : undefined;
  }
}

const glyphs = [
  ['\\nwarrow', '\\big\\uparrow', '\\nearrow'],
  ['\\longleftarrow', '', '\\longrightarrow'],
  ['\\swarrow', '\\big\\downarrow', '\\searrow'],
];

/** The arrow with its labels. Undefined for a style that would be drawn as another. */
function drawn({ down, right, style, left, other }: Arrow): string | undefined {
  const shaft = /@[_^]?\{(.*)\}|@(=)/.exec(style)?.slice(1).join('') ?? '->';
  const isLevel = down === 0;
  let glyph = glyphs[Math.sign(down) + 1]![Math.sign(right) + 1]!;
  if (shaft === '=' && (isLevel || right === 0)) glyph = isLevel ? '=\\!=' : '\\big\\Vert';
  else if (shaft === '-' && isLevel) glyph = '\\text{---}';
  else if (shaft === '|->' && isLevel && right > 0) glyph = '\\longmapsto';
  else if (/^(?:--|\.\.?)>$/.test(shaft)) glyph = `\\color{#888}${glyph}`;
  else if (shaft !== '->') return undefined;
  if (isLevel) {
    const [above, below] = right > 0 ? [left, other] : [other, left];
    return `\\overset{${above}}{\\underset{${below}}{${glyph}}}`;
  }
  const [before, after] = down > 0 ? [other, left] : [left, other];
  const padding = (label: string): string => `\\hphantom{\\scriptstyle ${label}}`;
  return `${padding(after)}{\\scriptstyle ${before}}{${glyph}}{\\scriptstyle ${after}}${padding(before)}`;
}

/** Objects stand in the even rows and columns. Undefined if an arrow has no free cell on its way. */
function arrayOf(body: string): string | undefined {
  const grid: string[][] = [];
  const at = (row: number): string[] => (grid[row] ??= []);
  const arrows: (Arrow & { row: number; column: number })[] = [];
  for (const [row, line] of splitOutside(body, /\\\\/).entries()) {
    for (const [column, cell] of splitOutside(line, /&/).entries()) {
      const [object, ...written] = splitOutside(cell, /\\ar(?![a-zA-Z])/);
      const read = written.map(arrowIn);
      if (!read.every((one) => one !== undefined)) return undefined;
      at(2 * row)[2 * column] = [object, ...read.map(({ rest }) => rest)].join(' ').trim();
      arrows.push(...read.map(({ arrow }) => ({ ...arrow, row: 2 * row, column: 2 * column })));
    }
  }
  const parallel = new Map<string, string[]>();
  for (const arrow of arrows) {
    const { row, column, down, right } = arrow;
    const length = Math.max(Math.abs(down), Math.abs(right));
    const isStraight = !down || !right || Math.abs(down) === Math.abs(right);
    const [y, x, glyph] = [row + down, column + right, drawn(arrow)];
    if (!isStraight || !glyph || row + 2 * down < 0 || column + 2 * right < 0) return undefined;
    for (let step = 1; step < length; step++)
      if (at(row + 2 * step * Math.sign(down))[column + 2 * step * Math.sign(right)])
        return undefined;
    parallel.set(`${y} ${x}`, [...(parallel.get(`${y} ${x}`) ?? []), glyph]);
  }
  for (const [place, all] of parallel) {
    const [y, x] = place.split(' ').map(Number) as [number, number];
    at(y)[x] =
      all.length > 1 && y % 2 === 0
        ? `\\begin{matrix}${all.join('\\\\[-0.6em]')}\\end{matrix}`
        : all.join('\\,');
  }
  const rows = Array.from(grid, (row = []) =>
    Array.from(row, (cell = '') => `{${cell}}`).join('&'),
  );
  return `\\begin{matrix}${rows.join('\\\\')}\\end{matrix}`;
}

/** A diagram that an array would misrepresent is left as it is written. */
export function withDiagramsAsArrays(latex: string): string {
  const start = /\\xymatrix\s*(?:@[^{@]*)*(?=\{)/.exec(latex);
  if (!start) return latex;
  const { value, end } = argumentAt(latex, start.index + start[0].length);
  const array = arrayOf(value);
  if (!array) return latex;
  return latex.slice(0, start.index) + array + withDiagramsAsArrays(latex.slice(end));
}
