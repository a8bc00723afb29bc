// The files that a reader reaches from those that it was given, as LaTeX does with `\input`.
import { join, resolve } from 'node:path';
import { extensionOf, filesBelow, statOf, type FolderOptions } from './folders.ts';

/** `--as tex` or the content may make LaTeX of other files than those with its extensions. */
function mayBeLatex(path: string, bytes: number, isNamed: boolean): boolean {
  const extension = extensionOf(path);
  if (/^(tex|ltx|latex)$/.test(extension)) return bytes <= 2 ** 28;
  const isTable = /^(csv|tsv|(nd)?jsonl?|xlsx|parquet|zip|tar)$/.test(extension);
  return bytes < 2 ** 22 && (isNamed ? !isTable : extension === 'txt');
}

/** The files outside a file or a folder that its LaTeX depends on. */
export async function filesReachedFrom(path: string, options?: FolderOptions): Promise<string[]> {
  const found = await statOf(path);
  const folder = found.isDirectory() ? path : undefined;
  const below = folder ? await filesBelow(folder, options) : [];
  const own = below.map((file) => resolve(join(path, file.path)));
  const roots = own.filter((file, at) => mayBeLatex(file, below[at]!.bytes, false));
  if (found.isFile() && mayBeLatex(path, found.size, true)) roots.push(path);
  if (roots.length === 0) return [];
  const { dependenciesOf } = await import('./latex/dependencies.ts');
  const isOwn = new Set(own);
  return (await dependenciesOf(roots, folder)).filter((file) => !isOwn.has(file));
}
