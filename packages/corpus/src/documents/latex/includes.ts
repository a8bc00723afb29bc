// Reads the commands that include files, and says where such a file may lie.
import { basename, dirname, isAbsolute, join } from 'node:path';
import { readGroup, readStar, take, withoutComments, type Cursor } from './syntax.ts';

export interface Inclusion {
  /** As written. */
  name: string;
  /** The paths to try, in order, each with the folders in which that file's own inputs are sought. */
  candidates: { path: string; folders: readonly string[] }[];
}

/** Reads what follows `\input` or its kin. `expand` writes out the macros in a name. */
export function readInclusion(
  cursor: Cursor,
  command: string,
  folders: readonly string[],
  expand: (name: string) => string,
): Inclusion | undefined {
  readStar(cursor);
  const imports = /import|from/.test(command);
  const folder = imports ? (readGroup(cursor) ?? '') : '';
  const written = readGroup(cursor) ?? take(cursor, /"[^"\n]+"|[^\s{}\\%]+/y)?.[0];
  if (!written?.trim() || written.includes('#')) return undefined;
  const [within, file] = [folder, written].map((part) =>
    expand(withoutComments(part)).replaceAll('"', '').trim(),
  ) as [string, string];
  const name = within ? join(within, file) : file;
  const candidates = folders.flatMap((base) => {
    const path = isAbsolute(name) ? name : join(base, name);
    const imported = isAbsolute(within) ? within : join(base, within);
    const own = imports ? [imported] : command.startsWith('subfile') ? [dirname(path)] : [];
    const spellings = name.endsWith('.tex') ? [path] : [`${path}.tex`, path];
    return spellings.map((path) => ({ path, folders: [...new Set([...own, ...folders])] }));
  });
  return { name, candidates };
}

/** Files that come with TeX, and are sought in its own folders. */
export const comesWithTex = (name: string): boolean =>
  /^(?:xy\w*|epsf|psfig|amssym|amstex|glyphtounicode|(?:pre|post)?pictex|diagrams?|diagxy|cyracc|tikz|pdfcolor|random|insbox|binhex)(?:\.tex)?$|^[^/]+\.(?:sty|def|cfg|fd|clo|code\.tex)$/.test(
    name,
  );

/** Figures, lists and version stamps, which other programs write and which hold no statements. */
export const isGenerated = (name: string): boolean =>
  /\.(?:\w+_t(?:ex)?|tikz|pgf|bbl|ind|toc|aux)$/.test(name) ||
  /^(?:version|revision|commit|git\w*|vc)(?:\.tex)?$/i.test(basename(name));
