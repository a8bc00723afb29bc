// Finds a library's files, and decides whether they are tables or LaTeX.
import { stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { errorCode, InputError } from '@mathlens/core/errors';
import { filesBelow } from '@mathlens/corpus/folders';
import type { TableFormat } from '@mathlens/corpus/formats';
import type { ProjectFile } from '@mathlens/corpus/latex';
import type { Entry } from './library-files.ts';
import type { LibraryOptions } from './library-options.ts';

export interface Sources {
  latex: ProjectFile[];
  entries: Entry[];
  tables: string[];
  /** A file's path as statements give it: from the folder that holds all that the user named. */
  nameOf: (path: string) => string;
}

const isTable = (path: string): boolean => /\.(csv|tsv|json|jsonl|ndjson|xlsx)(\.gz)?$/i.test(path);
const isLatex = (path: string): boolean => /\.(tex|ltx|latex)(\.gz)?$/i.test(path);

async function isFolder(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') throw new InputError(`${path} does not exist.`);
    throw error;
  }
}

function commonFolder(folders: readonly string[]): string {
  let common = resolve(folders[0] ?? '.');
  for (const folder of folders) {
    const isBelow = (): boolean => join(resolve(folder), sep).startsWith(join(common, sep));
    while (!isBelow() && dirname(common) !== common) common = dirname(common);
  }
  return common;
}

const asParts = (path: string): string =>
  `/${path.replaceAll(sep, '/').replace(/^\.\/|\.tex$|\/$/g, '')}/`;

/** Whether one of the names, with or without `.tex`, is a run of whole parts of the path. */
export function isExcluded(path: string, names: readonly string[] = []): boolean {
  return names.some((name) => asParts(path).includes(asParts(name)));
}

async function entriesOf(path: string, as?: TableFormat): Promise<Entry[]> {
  return (await import('./library-files.ts')).fileEntries(path, as);
}

/** The entries of a table that need not be a part of the library, such as the data of a figure. */
async function statementsIfAny(path: string, as?: TableFormat): Promise<Entry[]> {
  try {
    const entries = await entriesOf(path, as);
    const isStatement = ({ fields, mayRepeat }: Entry): boolean =>
      'text' in fields && ('premises' in fields || ('id' in fields && !mayRepeat));
    return entries.some(isStatement) ? entries : [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (await namesText(path)) throw error;
    return [];
  }
}

/** A damaged table of statements must not pass for a table of something else. */
async function namesText(path: string): Promise<boolean> {
  const { readLines } = await import('@mathlens/corpus/text');
  try {
    for await (const line of readLines(path)) return /\bid\b/i.test(line) && /\btext\b/i.test(line);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}

/** What `premises extract` printed stands in for its LaTeX only where that is not at hand. */
const isExtract = (entries: readonly Entry[]): boolean =>
  entries.every(({ fields: { file } }) => typeof file === 'string' && isLatex(file));

async function addFolder(sources: Sources, folder: string, options: LibraryOptions): Promise<void> {
  const { as, ordered, exclude, onPassedOver } = options;
  const names = (await filesBelow(folder)).map(({ path }) => path);
  const latex = names.filter(isLatex).map((name) => ({ path: join(folder, name), folder }));
  const tables = names.filter((name) => isTable(name) && !isExcluded(name, exclude));
  // Numbers in names count by value only where the order has a meaning.
  if (!ordered) tables.sort();
  const isOnTop = (name: string): boolean => !name.includes('/');
  let takesLatex = as === 'tex' || (!as && latex.length > 0);
  for (const name of as ? [] : takesLatex ? tables.filter(isOnTop) : []) {
    if (!isExtract(await statementsIfAny(join(folder, name)))) takesLatex = false;
  }
  if (takesLatex && latex.length > 0) return void sources.latex.push(...latex);
  if (as === 'tex') throw new InputError(`${folder} holds no .tex file. Name the root file.`);
  if (!tables.length) {
    throw new InputError(
      `${folder} holds no .jsonl, .json, .csv, .tsv, .xlsx or .tex file. Name the library's file.`,
    );
  }
  for (const { path } of as ? [] : latex)
    onPassedOver?.({ reason: 'LaTeX files beside a table (--as tex reads them)', place: path });
  for (const name of tables) {
    const path = join(folder, name);
    const entries = await (isOnTop(name) ? entriesOf : statementsIfAny)(path, as);
    if (!entries.length && !isOnTop(name))
      onPassedOver?.({ reason: 'tables with no "id" and "text"', place: path });
    sources.entries = sources.entries.concat(entries);
    sources.tables.push(path);
  }
}

export async function sourcesOf(
  paths: readonly string[],
  options: LibraryOptions,
): Promise<Sources> {
  const { as } = options;
  const areFolders = [];
  for (const path of paths) areFolders.push(await isFolder(path));
  const base = commonFolder(areFolders.map((is, at) => (is ? paths[at]! : dirname(paths[at]!))));
  const names = new Map<string, string>();
  const nameOf = (path: string): string => {
    if (!names.has(path)) names.set(path, relative(base, path).replaceAll(sep, '/'));
    return names.get(path)!;
  };
  const sources: Sources = { latex: [], entries: [], tables: [], nameOf };
  for (const [at, path] of paths.entries()) {
    if (areFolders[at]) await addFolder(sources, path, options);
    else if (as === 'tex' || (!as && isLatex(path))) sources.latex.push({ path });
    else {
      sources.entries = sources.entries.concat(await entriesOf(path, as));
      sources.tables.push(path);
    }
  }
  if (sources.latex.length > 0 && sources.tables.length > 0) {
    throw new InputError(
      `${sources.latex[0]!.path} is LaTeX and ${sources.tables[0]} is a table, and a library is one or the other. Make a table of the LaTeX with mathlens premises extract.`,
    );
  }
  return sources;
}
