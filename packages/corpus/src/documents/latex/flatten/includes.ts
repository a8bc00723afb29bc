// Follows the commands that include files and load packages.
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { spelledOut } from './conditions.ts';
import type { SourceFile } from '../files.ts';
import { ancestors, expand, keep, readFile, report } from './reading.ts';
import type { Handler, Input, Reading } from './reading.ts';
import {
  listed,
  readArgument,
  readGroup,
  readOption,
  readStar,
  take,
  withoutComments,
  type Cursor,
} from '../syntax.ts';
import { elegantTheorems } from './theorems.ts';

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
  // A chapter that is read alone names its neighbours from the folder above, where its root is.
  const above = folders.filter((base) => name.startsWith(`${basename(resolve(base))}/`));
  const candidates = [...folders, ...above.map((base) => join(base, '..'))].flatMap((base) => {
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
  /\.(?:\w+_t(?:ex)?|tikz|pgf|bbl|ind|toc|aux|out|ans|sol|txt|dat)$/.test(name) ||
  /(?:^|\/)(?:fig(?:ure)?s?|im(?:g|age)s?|pic(?:ture)?s|plots|tikz|tables|graphics)\//i.test(
    name,
  ) ||
  /^(?:version|revision|commit|git\w*|vc)(?:\.tex)?$/i.test(basename(name));

/** Where the files that `input` names are sought, in order. */
function searchPath({ commands }: Reading, input: Input): string[] {
  const added = commands.get('input@path')?.body.match(/[^{}\s]+/g) ?? [];
  const below = added.map((folder) => join(input.folders[0]!, folder));
  return [...new Set([...input.folders, ...below, dirname(input.file.path)])];
}

export const include: Handler = async (reading, input, command, start) => {
  // The author may have given a name such as \import another meaning.
  if (reading.commands.has(command)) return keep(reading, input, start);
  const inclusion = readInclusion(input, command, searchPath(reading, input), (name) =>
    spelledOut(reading, name)
      .replace(/\\jobname(?:\{\}|\s*)/, () => basename(reading.root.path, '.tex'))
      .replace(/\\currfiledir(?:\{\}|\s*)|\\subfix\{([^{}]*)\}/, '$1'),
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
export const loadPackage: Handler = async (reading, input, command, start) => {
  const option = readOption(input)?.trim();
  const extension = /class/i.test(command) ? 'cls' : 'sty';
  for (const name of listed(withoutComments(readGroup(input) ?? ''))) {
    // A subfile borrows the preamble of the main file that it names.
    const borrows = name === 'subfiles' && extension === 'cls' && option;
    const names = borrows ? [`${option}.tex`, option] : [`${name}.${extension}`];
    const file = await firstFile(reading, input, names).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      const { message } = error;
      report(reading, input, start, { kind: 'unreadable package', message, serious: false });
    });
    if (name === 'elegantbook') {
      for (const [environment, theorem] of elegantTheorems)
        reading.theorems.set(environment, theorem);
      continue;
    }
    if (!file || reading.files.has(file)) continue;
    const folders = borrows ? [...input.folders, dirname(file.path)] : input.folders;
    await readFile(reading, file, { folders, silent: true, parent: input });
    input.folders = folders;
  }
};

export const ifFileExists: Handler = async (reading, input, _, start) => {
  const [name = '', yes = '', no = ''] = [readGroup(input), readGroup(input), readGroup(input)];
  const path = spelledOut(reading, name);
  const file = await firstFile(reading, input, [path, `${path}.tex`]);
  await expand(reading, input, file ? yes : no, start, [file ? yes : no]);
};

const longestLoop = 1000;

/** The items of a list such as `intro,1,...,12`. */
function itemsOf(list: string): string[] {
  return listed(list).flatMap((item, at, items) => {
    if (item !== '...') return item;
    const [first, last] = [Number(items[at - 1]), Number(items[at + 1])];
    const length = Math.min(longestLoop, last - first - 1);
    return Array.from({ length }, (_, step) => String(first + 1 + step));
  });
}

/** Writes out a `\foreach` that includes files, as lecture notes have. Other loops stay. */
export const includeEach: Handler = async (reading, input, _, start) => {
  const afterName = input.at;
  const variable = take(input, /\\([A-Za-z]+)\s+in\b/y)?.[1];
  const [list, body = ''] = [readArgument(input), readGroup(input)];
  if (!variable || !list || !/\\(?:input|include|subfile|(?:sub)?import)\b/.test(body)) {
    input.at = afterName;
    return keep(reading, input, start);
  }
  const use = new RegExp(String.raw`\\${variable}(?![A-Za-z])(?:\{\})?`, 'g');
  for (const item of itemsOf(spelledOut(reading, list)))
    await expand(
      reading,
      input,
      body.replace(use, () => item),
      start,
    );
};
