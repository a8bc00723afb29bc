// Finds a page's blocks, and marks the measured tables and the figures that lie in no recorded one.
import { InputError } from '@mathlens/core/errors';
import markdownIt from 'markdown-it';

/** What stands between `<!-- record NAME: VIEW ARGS -->` and `<!-- end -->`. */
export interface Block {
  name: string;
  view: string;
  args: string[];
  /** The lines of its two markers, counted from 0. */
  start: number;
  end: number;
}

export const noRecord = '_No record of this run is kept._';
/** Stands above a table whose numbers are settings or published figures. */
const notMeasured = '<!-- not measured -->';
const opening = /^<!-- record (?<name>[\w./-]+): (?<view>[\w-]+)(?<args>.*?) -->$/;
const closing = '<!-- end -->';

const parser = markdownIt({ html: true });
type Tokens = ReturnType<typeof parser.parse>;
const tokensOf = (lines: string[]): Tokens => parser.parse(lines.join('\n'), {});

export function blocksOf(page: string, lines: string[]): Block[] {
  const markers = tokensOf(lines)
    .filter(({ type, content }) => type === 'html_block' && /^<!--\s*(record|end)\b/.test(content))
    .map(({ map }) => map![0]);
  const blocks: Block[] = [];
  for (let at = 0; at < markers.length; at += 2) {
    const [start, end] = [markers[at]!, markers[at + 1]];
    const parts = opening.exec(lines[start]!)?.groups;
    if (!parts || end === undefined || lines[end] !== closing)
      throw new InputError(
        `${page}:${start + 1}: A block opens with <!-- record NAME: VIEW --> and closes with ${closing}.`,
      );
    const args = parts.args!.split(',').map((arg) => arg.trim());
    blocks.push({ name: parts.name!, view: parts.view!, args: args.filter(Boolean), start, end });
  }
  return blocks;
}

/** Whether, in some column but the first, at least half of the filled cells begin with a number. */
function holdsFigures(table: Tokens): boolean {
  const rows: string[][] = [];
  for (const { type, content } of table) {
    if (type === 'tr_open') rows.push([]);
    if (type === 'inline') rows.at(-1)!.push(content);
  }
  const [header = [], ...body] = rows;
  return header.slice(1).some((_, at) => {
    const cells = body.map((row) => row[at + 1]!).filter(Boolean);
    const numbers = cells.filter((cell) => /^[*_]*[-+−]?\d/.test(cell));
    return numbers.length > 0 && 2 * numbers.length >= cells.length;
  });
}

/** The line after each figure, and after each table of measured figures. */
function exhibitEnds(tokens: Tokens): number[] {
  return tokens.flatMap(({ type, map, children }, at) => {
    if (map && children?.some((child) => child.type === 'image')) return [map[1]];
    if (type !== 'table_open' || tokens[at - 1]?.content.trim() === notMeasured) return [];
    const end = tokens.findIndex((token, after) => after > at && token.type === 'table_close');
    return holdsFigures(tokens.slice(at, end)) ? [map![1]] : [];
  });
}

export const withoutMarks = (lines: string[]): string[] =>
  lines.filter((line, at) => line !== noRecord && !(line === '' && lines[at + 1] === noRecord));

/** `recorded` are the blocks that were made from a record. */
export function withMarks(lines: string[], recorded: Block[]): string[] {
  const ends = exhibitEnds(tokensOf(lines)).filter(
    (line) => !recorded.some(({ start, end }) => start < line && line <= end),
  );
  return lines.flatMap((line, at) => (ends.includes(at + 1) ? [line, '', noRecord] : [line]));
}
