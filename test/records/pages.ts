// Fills the docs' blocks from the records. A block whose record does not exist keeps its text.
import { readFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { format } from 'prettier';
import { glob } from 'tinyglobby';
import { benchViews } from './bench-views.ts';
import { experimentViews } from './experiment-views.ts';
import { blocksOf, withMarks, withoutMarks, type Block } from './markers.ts';
import { prettierOptions, readRecord, type RunRecord } from './record.ts';
import type { View } from './views.ts';

export interface Docs {
  /** What the pages and their figures should hold, by their paths from the root. */
  files: Map<string, string>;
  /** The records that they show, by name. */
  records: Map<string, RunRecord>;
}

function viewOf({ name, view }: Block): View<RunRecord> {
  const views = name.startsWith('bench/') ? benchViews : experimentViews;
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
      const view = viewOf(block);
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
  const bare = withoutMarks(lines);
  const recorded = blocksOf(page, bare).filter(({ name }) => records.has(name));
  files.set(page, withMarks(bare, recorded).join('\n'));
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
