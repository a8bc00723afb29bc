// Follows the commands that include files and load packages.
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { SourceFile } from './files.ts';
import { ancestors, expand, keep, readFile, report } from './reading.ts';
import type { Handler, Input, Reading } from './reading.ts';
import {
  listed,
  readGroup,
  readOption,
  readStar,
  take,
  withoutComments,
  type Cursor,
} from './syntax.ts';

interface Inclusion {
  /** As written. */
  name: string;
  /** The paths to try, in order, each with the folders in which that file's own inputs are sought. */
  candidates: { path: string; folders: readonly string[] }[];
}

/** Reads what follows `\input` or its kin. `expand` writes out the macros in a name. */
function readInclusion(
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
const comesWithTex = (name: string): boolean =>
  /^(?:xy\w*|epsf|psfig|amssym|amstex|glyphtounicode|(?:pre|post)?pictex|diagrams?|diagxy|cyracc|tikz|pdfcolor|random|insbox|binhex)(?:\.tex)?$|^[^/]+\.(?:sty|def|cfg|fd|clo|code\.tex)$/.test(
    name,
  );

/** Figures, lists and version stamps, which other programs write and which hold no statements. */
const isGenerated = (name: string): boolean =>
  /\.(?:\w+_t(?:ex)?|tikz|pgf|bbl|ind|toc|aux)$/.test(name) ||
  /^(?:version|revision|commit|git\w*|vc)(?:\.tex)?$/i.test(basename(name));

export const include: Handler = async (reading, input, command, start) => {
  // The author may have given a name such as \import another meaning.
  if (reading.commands.has(command)) return keep(reading, input, start);
  const inclusion = readInclusion(
    input,
    command,
    [...new Set([...input.folders, dirname(input.file.path)])],
    (name) =>
      name.replace(/\\([A-Za-z@]+)(?:\{\}|\s*)/g, (use, macro) => {
        return reading.commands.get(macro)?.body ?? use;
      }),
  );
  if (!inclusion) return;
  const { name, candidates } = inclusion;
  for (const { path, folders } of candidates) {
    const file = await reading.open(path);
    if (!file) continue;
    const chain = [...new Set(ancestors(input).map((outer) => outer.file))];
    if (!chain.includes(file))
      return readFile(reading, file, { folders, silent: input.silent, parent: input });
    const cycle = [...chain.slice(chain.indexOf(file)), file].map(({ path }) => path);
    const message = `the files include each other without end: ${cycle.join(' → ')}. Remove one \\${command}.`;
    return report(reading, input, start, { kind: 'include cycle', message, serious: true });
  }
  if (input.silent || command === 'InputIfFileExists' || comesWithTex(name)) return;
  const isLeftOut = command === 'include' && reading.only?.includes(name) === false;
  // A preamble holds no statements, and may name files from TeX's own folders.
  const inPreamble = reading.depth === 0 && /\\document(?:class|style)/.test(reading.root.text);
  report(reading, input, start, {
    kind: 'missing file',
    message: `\\${command} names "${name}", and there is no file ${candidates[0]!.path}. Correct the name, or add the file.`,
    serious: !isLeftOut && !inPreamble && !isGenerated(name),
  });
};

async function firstFile(
  reading: Reading,
  input: Input,
  names: string[],
): Promise<SourceFile | undefined> {
  for (const path of input.folders.flatMap((folder) => names.map((name) => join(folder, name)))) {
    const file = await reading.open(path);
    if (file) return file;
  }
  return undefined;
}

/** Takes the definitions of a package or a class that lies beside the document. */
export const loadPackage: Handler = async (reading, input, command) => {
  const option = readOption(input)?.trim();
  const extension = /class/i.test(command) ? 'cls' : 'sty';
  for (const name of listed(withoutComments(readGroup(input) ?? ''))) {
    // A subfile borrows the preamble of the main file that it names.
    const borrows = name === 'subfiles' && extension === 'cls' && option;
    const names = borrows ? [`${option}.tex`, option] : [`${name}.${extension}`];
    const file = await firstFile(reading, input, names);
    if (!file || reading.files.has(file)) continue;
    const folders = borrows ? [...input.folders, dirname(file.path)] : input.folders;
    await readFile(reading, file, { folders, silent: true, parent: input });
    input.folders = folders;
  }
};

export const ifFileExists: Handler = async (reading, input, _, start) => {
  const [name = '', yes = '', no = ''] = [readGroup(input), readGroup(input), readGroup(input)];
  const file = await firstFile(reading, input, [name, `${name}.tex`]);
  await expand(reading, input, file ? yes : no, start);
};
