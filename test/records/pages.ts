// Fills the docs' blocks from the records. A block stands between `<!-- record NAME: VIEW -->` and
// `<!-- end -->`, each on a line of its own.
import { readFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { format } from 'prettier';
import { glob } from 'tinyglobby';
import { benchViews } from './bench-views.ts';
import { prettierOptions, readRecord, type RunRecord } from './record.ts';
import type { View } from './views.ts';

export interface Docs {
  /** What the pages and their figures should hold, by their paths from the root. */
  files: Map<string, string>;
  /** The records that they show, by name. */
  records: Map<string, RunRecord>;
}

interface Block {
  name: string;
  view: string;
  args: string[];
  /** The lines of its two markers, counted from 0. */
  start: number;
  end: number;
}

const opening = /^<!-- record (?<name>[\w./-]+): (?<view>[\w-]+)(?<args>.*?) -->$/;
const closing = '<!-- end -->';

function blocksOf(page: string, lines: string[]): Block[] {
  const isMarker = (line: string): boolean => /^<!--\s*(record|end)\b/.test(line);
  const markers = [...lines.keys()].filter((at) => isMarker(lines[at]!));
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

async function viewOf({ view }: Block): Promise<View<RunRecord>> {
  const views = benchViews;
  if (!Object.hasOwn(views, view))
    throw new InputError(
      `There is no view "${view}". Choose from ${Object.keys(views).join(', ')}.`,
    );
  return views[view] as View<RunRecord>;
}

async function fillPage(root: string, page: string, { files, records }: Docs): Promise<void> {
  const lines = (await readFile(join(root, page), 'utf8')).split(/\r?\n/);
  // From the end, so that the earlier blocks keep their lines.
  for (const block of blocksOf(page, lines).reverse()) {
    const { name, args, start, end } = block;
    function saveFigure(figure: string, svg: string): string {
      const path = `docs/figures/${name}-${figure}.svg`;
      files.set(path, svg);
      return posix.relative(dirname(page), path);
    }
    try {
      const view = await viewOf(block);
      const record = records.get(name) ?? (await readRecord(root, name));
      if (!record) continue;
      records.set(name, record);
      const markdown = view(record, { args, saveFigure });
      const laidOut = await format(markdown, { ...prettierOptions, parser: 'markdown' });
      lines.splice(start + 1, end - start - 1, '', ...laidOut.split('\n'));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${page}:${start + 1}: ${error.message}`);
    }
  }
  files.set(page, lines.join('\n'));
}

export async function docsFromRecords(root: string): Promise<Docs> {
  const docs: Docs = { files: new Map(), records: new Map() };
  const pages = await glob(['README.md', 'docs/*.md'], { cwd: root });
  for (const page of pages.sort()) await fillPage(root, page, docs);
  return docs;
}

/** The paths of the files that do not hold what they should. */
export async function staleFiles(root: string, { files }: Docs): Promise<string[]> {
  const stale: string[] = [];
  for (const [path, content] of files) {
    const found = await readFile(join(root, path), 'utf8').catch(() => undefined);
    if (found?.replaceAll('\r\n', '\n') !== content) stale.push(path);
  }
  return stale;
}
