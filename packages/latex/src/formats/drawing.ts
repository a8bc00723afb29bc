// Draws operator trees, as text and as SVG.
import type { OperatorTree } from '../tree.ts';
import { escapeXml } from './xml.ts';

interface Visit {
  token: number;
  depth: number;
  /** Whether no sibling comes after it. */
  isLast: boolean;
}

/** The tokens from the root down, each before its dependents. Long sums are too deep to recurse. */
function* visits(heads: number[]): Generator<Visit> {
  const dependents = Array.from({ length: heads.length + 1 }, (): number[] => []);
  heads.forEach((head, token) => dependents[head]!.push(token));
  const waiting = dependents[0]!.map((token) => ({ token, depth: 0, isLast: true }));
  for (let visit = waiting.pop(); visit; visit = waiting.pop()) {
    yield visit;
    const depth = visit.depth + 1;
    dependents[visit.token + 1]!.toReversed().forEach((token, index) => {
      waiting.push({ token, depth, isLast: index === 0 });
    });
  }
}

/** Deeper tokens are indented no further and show their depth, which keeps the output linear. */
const DEEPEST_INDENT = 64;

/** The tree for a terminal, one token a line. */
export function toText({ tokens, heads }: OperatorTree): string {
  const lines: string[] = [];
  const indents = ['', ''];
  for (const { token, depth, isLast } of visits(heads)) {
    const indent = indents[Math.min(depth, DEEPEST_INDENT)]!;
    const connector = isLast ? '└─ ' : '├─ ';
    const branch = depth === 0 ? '' : connector;
    const label = depth > DEEPEST_INDENT ? `(depth ${depth}) ` : '';
    lines.push(indent + branch + label + tokens[token]!.text);
    if (depth > 0 && depth < DEEPEST_INDENT) indents[depth + 1] = indent + (isLast ? '   ' : '│  ');
  }
  return lines.join('\n');
}

const CHARACTER = 9.7; // the advance of a 16 px monospace font
const ROW = 48;
const MARGIN = 16;
const BOX = 26;
const COLOURS = new Map([
  ['relation', '#fde2c4'],
  ['operator', '#d6e8fb'],
  ['function', '#d6e8fb'],
  ['command', '#d6e8fb'],
  ['environment', '#d6e8fb'],
  ['separator', '#e8ddf7'],
  ['script', '#dcf2dc'],
  ['bracket', '#f0f0f0'],
]);

function picture(
  { latex, tokens, heads }: OperatorTree,
  top: number,
): { shapes: string; width: number; bottom: number } {
  let right = MARGIN;
  const boxes = tokens.map(({ text }) => {
    const width = 2 * Math.ceil(([...text].length * CHARACTER) / 2 + 7);
    right += width + 8;
    return { x: right - 8 - width / 2, y: 0, width };
  });
  let bottom = top;
  for (const { token, depth } of visits(heads)) {
    boxes[token]!.y = top + ROW * (depth + 1);
    bottom = Math.max(bottom, boxes[token]!.y + ROW);
  }
  const edges = boxes.map(({ x, y }, token) => {
    const head = boxes[heads[token]! - 1];
    if (!head) return '';
    // An edge keeps to the gap between two rows, so it crosses no box.
    return `M${head.x} ${head.y + BOX / 2}L${x} ${y - BOX / 2}`;
  });
  const nodes = boxes.map(({ x, y, width }, token) => {
    const { text, kind } = tokens[token]!;
    const fill = COLOURS.get(kind) ?? '#fff';
    return (
      `<rect x="${x - width / 2}" y="${y - BOX / 2}" width="${width}" height="${BOX}" rx="5" fill="${fill}" stroke="#667"/>` +
      `<text x="${x}" y="${y + 5}" text-anchor="middle">${escapeXml(text)}</text>`
    );
  });
  const caption = `<text x="${MARGIN}" y="${top + 12}" fill="#445">${escapeXml(latex)}</text>`;
  const shapes = `${caption}<path d="${edges.join('')}" fill="none" stroke="#667"/>${nodes.join('')}`;
  return {
    shapes,
    width: Math.max(right, MARGIN + Math.ceil(latex.length * CHARACTER)) + MARGIN,
    bottom,
  };
}

/** One picture of the trees, one below another. Tokens keep their order from left to right. */
export function toSvg(trees: readonly OperatorTree[]): string {
  let [width, height] = [0, MARGIN];
  const groups = trees.map((tree) => {
    const drawn = picture(tree, height);
    [width, height] = [Math.max(width, drawn.width), drawn.bottom];
    return `<g>${drawn.shapes}</g>\n`;
  });
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="monospace" font-size="16">\n` +
    `<rect width="100%" height="100%" fill="#fff"/>\n${groups.join('')}</svg>`
  );
}
