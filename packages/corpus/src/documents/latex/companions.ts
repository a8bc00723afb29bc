// The LaTeX files that are read together, from the disk or from one archive. A file that another
// includes is read there, with the macros of its document, and not again by itself.
import { resolve } from 'node:path';
import type { Companions } from '../holding.ts';
import { filesAmong, filesOnDisk, isRoot, type OpenFile, type SourceFile } from './files.ts';
import { flatten } from './flatten/flatten.ts';
import { includeCommands } from './flatten/wrappers.ts';

export const openerOf = (companions?: Companions, ...known: SourceFile[]): OpenFile =>
  companions?.contents ? filesAmong(companions.contents, ...known) : filesOnDisk(...known);

const inclusion = new RegExp(String.raw`\\(?:${includeCommands})(?![A-Za-z])`);

/** The resolved paths of the files that another includes. Only a root can include a root. */
export async function includedAmong(companions: Companions): Promise<Set<string>> {
  const included = new Set<string>();
  if (companions.paths.length < 2) return included;
  const others: string[] = [];
  async function note(file: SourceFile): Promise<void> {
    if (included.has(resolve(file.path))) return;
    for (const other of (await flatten(file, openerOf(companions, file))).included)
      if (other !== file && (isRoot(file) || !isRoot(other))) included.add(resolve(other.path));
  }
  for (const path of companions.paths) {
    const file = await openerOf(companions)(path);
    if (file && isRoot(file)) await note(file);
    else if (file && inclusion.test(file.text)) others.push(path);
  }
  for (const path of others) await note((await openerOf(companions)(path))!);
  return included;
}
