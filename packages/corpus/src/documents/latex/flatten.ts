// Reads a LaTeX document as one text: with its files included and its wrappers written out, and
// without comments, code, false branches and definitions. Formulas and statements are found in that.
import { dirname, join } from 'node:path';
import { branchesFrom } from './conditionals.ts';
import {
  commandDefiners,
  environmentDefiners,
  filledIn,
  readCommand,
  readEnvironment,
  readValues,
  type Command,
} from './definitions.ts';
import { lastUpTo, placeIn } from './files.ts';
import type { OpenFile, Place, Problem, SourceFile } from './files.ts';
import { comesWithTex, isGenerated, readInclusion } from './includes.ts';
import { isEscaped, lineEnd, listed, readGroup, readOption, take } from './syntax.ts';
import { withoutComments, type Cursor } from './syntax.ts';
import { readTheorems, theoremDeclarers, type Theorem } from './theorems.ts';
import {
  handmadeTheorem,
  hiddenEnvironments,
  hidesContent,
  includeCommands,
  isBuiltIn,
  packageDisplays,
  unwrapped,
  wrapsStructure,
} from './wrappers.ts';

export interface FlatDocument {
  root: SourceFile;
  text: string;
  /** The definitions of macros, each with the offset in `text` at which it was made. */
  definitions: { source: string; offset: number }[];
  /** By the name of the environment. */
  theorems: Map<string, Theorem>;
  /** The documents whose labels it can refer to, by `\externaldocument`. */
  externals: { prefix: string; name: string }[];
  /** The root, and all that it includes. */
  files: Set<SourceFile>;
  problems: Problem[];
  /** It has a `document` environment, which a loose chapter has not. */
  standsAlone: boolean;
  placeAt: (offset: number) => Place;
}

export interface FlattenOptions {
  /** Files to take definitions from first, for a chapter that has no preamble. */
  preambles?: readonly SourceFile[];
  /** Where else included files may lie, after the root's folder. */
  folders?: readonly string[];
}

/** A file that is being read, or the expansion of a wrapper within one. */
interface Input extends Cursor {
  file: SourceFile;
  /** For an expansion: the offset in the file at which the wrapper was used. */
  usedAt?: number;
  parent?: Input;
  folders: readonly string[];
  /** Only its definitions count, as in a style file. */
  silent: boolean;
  /** From the `\else` or `\fi` that ends a true branch, to the end of its conditional. */
  jumps: Map<number, number>;
}

/** The state of one document's reading. */
interface Reading extends Omit<FlatDocument, 'text' | 'placeAt'> {
  open: OpenFile;
  parts: string[];
  length: number;
  /** For each part, its offset in the text and where it comes from. */
  offsets: number[];
  origins: { input: Input; at: number }[];
  commands: Map<string, Command>;
  wrappers: Set<string>;
  environments: Map<string, (typeof packageDisplays)[number]>;
  hidden: Set<string>;
  /** The values of the conditionals that `\newif` made, by their names without "if". */
  switches: Map<string, boolean>;
  /** The chapters that `\includeonly` names. */
  only?: string[];
  /** How many `document` environments are open, since an included file may have its own. */
  depth: number;
  ended: boolean;
  /** How many more characters wrappers may expand to. */
  allowance: number;
  /** Finds the next thing to act on. Dropped when a definition adds a name. */
  pattern?: RegExp;
}

/** Acts on a command that starts at `start` and whose name has been read. */
type Handler = (
  reading: Reading,
  input: Input,
  name: string,
  start: number,
) => Promise<void> | void;

const deepestExpansion = 40;

function emit(reading: Reading, input: Input, text: string, at: number): void {
  if (input.silent || !text) return;
  reading.parts.push(text);
  reading.offsets.push(reading.length);
  reading.origins.push({ input, at });
  reading.length += text.length;
}

/** Leaves in the text what was read from `start` on. */
function keep(reading: Reading, input: Input, start: number): void {
  emit(reading, input, input.text.slice(start, input.at), start);
}

const placeOf = (input: Input, at: number): Place => placeIn(input.file, input.usedAt ?? at);

function report(
  reading: Reading,
  input: Input,
  at: number,
  problem: Omit<Problem, keyof Place>,
): void {
  reading.problems.push({ ...placeOf(input, at), ...problem });
}

function ancestors(input: Input | undefined): Input[] {
  return input ? [...ancestors(input.parent), input] : [];
}

async function expand(reading: Reading, input: Input, text: string, start: number): Promise<void> {
  // A command at the end must not run into the letters that follow.
  const spaced = /\\[A-Za-z]+$/.test(text.slice(-40)) ? `${text} ` : text;
  const usedAt = input.usedAt ?? start;
  await read(reading, { ...input, text: spaced, at: 0, usedAt, parent: input, jumps: new Map() });
}

function expandWrapper(
  reading: Reading,
  input: Input,
  code: string,
  start: number,
): Promise<void> | void {
  reading.allowance -= code.length + 100;
  if (reading.allowance > 0 && ancestors(input).length < deepestExpansion)
    return expand(reading, input, code, start);
  const name = /^\\(?:(?:begin|end)\s*\{([^{}]*)|([A-Za-z@]+))/.exec(input.text.slice(start))!;
  if (name[1]) reading.environments.delete(name[1]);
  else reading.wrappers.delete(name[2]!);
  const message = `${name[1] ?? name[0]} expands without end, and was left out. Check whether it is defined in terms of itself.`;
  report(reading, input, start, { kind: 'endless macro', message, serious: false });
}

function readFile(
  reading: Reading,
  file: SourceFile,
  from: Pick<Input, 'folders' | 'silent' | 'parent'>,
  text = file.text,
): Promise<void> {
  reading.files.add(file);
  return read(reading, { ...from, file, text, at: 0, jumps: new Map() });
}

const include: Handler = async (reading, input, command, start) => {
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
const loadPackage: Handler = async (reading, input, command) => {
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

const ifFileExists: Handler = async (reading, input, _, start) => {
  const [name = '', yes = '', no = ''] = [readGroup(input), readGroup(input), readGroup(input)];
  const file = await firstFile(reading, input, [name, `${name}.tex`]);
  await expand(reading, input, file ? yes : no, start);
};

function addWrapper(reading: Reading, name: string): void {
  reading.wrappers.add(name);
  reading.pattern = undefined;
  // A macro may use one that is defined after it.
  for (const other of reading.commands.values()) {
    if (reading.wrappers.has(other.name) || !other.body.includes(`\\${name}`)) continue;
    if (wrapsStructure(other, reading.wrappers)) addWrapper(reading, other.name);
  }
}

function setSwitch(reading: Reading, name: string, value: boolean): void {
  if (!reading.switches.has(name)) reading.pattern = undefined;
  reading.switches.set(name, value);
}

const defineCommand: Handler = (reading, input, definer, start) => {
  const command = readCommand(input, definer, start);
  if (!command || isBuiltIn(command.name)) return;
  const { name, body, source } = command;
  if (definer === 'let' && /^if./.test(name) && /^\\if(?:true|false)$/.test(body))
    return setSwitch(reading, name.slice(2), body === '\\iftrue');
  if (/^provide/i.test(definer) && reading.commands.has(name)) return;
  // A package's inner workings are neither notation nor the author's wrappers.
  const isInternal = input.silent && /\.(?:sty|cls)$/.test(input.file.path) && /\\\w*@/.test(body);
  if (isInternal && !body.includes('theorem')) return;
  const meaning = (definer === 'let' && reading.commands.get(body.slice(1))) || command;
  const wraps = wrapsStructure(meaning, reading.wrappers);
  const isWord = /^[A-Za-z@]+$/.test(name);
  reading.wrappers.delete(name);
  if (isWord) reading.commands.set(name, { ...meaning, name });
  if (wraps && isWord) addWrapper(reading, name);
  if (source && (isWord || !wraps)) reading.definitions.push({ source, offset: reading.length });
};

const defineEnvironment: Handler = (reading, input, definer) => {
  const environment = readEnvironment(input, definer);
  if (!environment || environment.name === 'document') return;
  const { name } = environment;
  reading.pattern = undefined;
  if (hidesContent(environment)) return void reading.hidden.add(name);
  reading.environments.set(name, environment);
  const theorem = handmadeTheorem(environment);
  if (theorem) reading.theorems.set(name, theorem);
};

const declareTheorem: Handler = (reading, input, declarer) => {
  for (const [name, theorem] of readTheorems(input, declarer)) reading.theorems.set(name, theorem);
};

const hideEnvironment: Handler = (reading, input, command) => {
  const name = readGroup(input)?.trim();
  if (!name) return;
  if (command.startsWith('include')) reading.hidden.delete(name);
  else reading.hidden.add(name);
  reading.pattern = undefined;
};

/** A conditional whose value is not known here has both of its branches read. */
function takeBranch(reading: Reading, input: Input, value: boolean): void {
  const branches = branchesFrom(input.text, input.at, reading.switches);
  if (!branches) {
    if (!value) input.at = input.text.length;
    return;
  }
  const { otherwise, end } = branches;
  const after = end + '\\fi'.length;
  input.jumps.set(value ? (otherwise ?? end) : end, after);
  if (!value) input.at = otherwise === undefined ? after : otherwise + '\\else'.length;
}

const conditional: Handler = (reading, input, name, start) => {
  if (name === 'iftrue' || name === 'iffalse') return takeBranch(reading, input, name === 'iftrue');
  const test = take(input, name === 'if' ? /0(?=\s)/y : /\\([A-Za-z@]+)/y);
  if (test) takeBranch(reading, input, reading.commands.has(test[1] ?? ''));
  else keep(reading, input, start);
};

const endOfBranch: Handler = (reading, input, _, start) => {
  const after = input.jumps.get(start);
  if (after === undefined) keep(reading, input, start);
  else input.at = after;
};

function endFile(input: Input): void {
  input.at = input.text.length;
  if (input.usedAt !== undefined) endFile(input.parent!);
}

const escaped = (code: string): string =>
  code.replace(/[\\{}$%&#_^~]/g, (mark) =>
    mark === '\\' ? '\\textbackslash ' : /[\^~]/.test(mark) ? `\\${mark}{}` : `\\${mark}`,
  );

const inlineCode: Handler = (reading, input, _, start) => {
  const pattern = /\*?(?:\[[^\]\n]*\])?(?:\{([^{}\n]*)\}|([^A-Za-z\s{])(.*?)\2)/y;
  const code = take(input, pattern);
  if (code) emit(reading, input, `\\texttt{${escaped(code[1] ?? code[3]!)}}`, start);
};

const address: Handler = (reading, input, name, start) => {
  const url = take(input, /\{([^{}\n]*)\}/y)?.[1]?.replace(/\\?([%$])/g, '\\$1');
  emit(reading, input, url === undefined ? `\\${name}` : `\\${name}{${url}}`, start);
};

const handlers: [names: string, Handler][] = [
  [includeCommands, include],
  ['usepackage|RequirePackage|documentclass|LoadClass', loadPackage],
  ['IfFileExists', ifFileExists],
  [commandDefiners, defineCommand],
  [environmentDefiners, defineEnvironment],
  [theoremDeclarers, declareTheorem],
  [
    '(?:ex|in)clude(?:comment|version)|lstnewenvironment|DefineVerbatimEnvironment',
    hideEnvironment,
  ],
  ['if(?:true|false|defined)?', conditional],
  ['else|fi', endOfBranch],
  ['verb|lstinline', inlineCode],
  ['url|href', address],
  ['endinput', (_, input) => endFile(input)],
  [
    'newif',
    (reading, input) => {
      const name = take(input, /\\if([A-Za-z@]+)/y)?.[1];
      if (name) setSwitch(reading, name, false);
    },
  ],
  ['includeonly', (reading, input) => void (reading.only = listed(readGroup(input) ?? ''))],
  [
    'external(?:cite)?document',
    (reading, input) => {
      const [prefix = '', , name] = [readOption(input), readOption(input), readGroup(input)];
      if (name) reading.externals.push({ prefix, name });
    },
  ],
];

function useCommand(
  reading: Reading,
  input: Input,
  name: string,
  start: number,
): Promise<void> | void {
  const tested = name.startsWith('if') ? reading.switches.get(name.slice(2)) : undefined;
  if (tested !== undefined) return takeBranch(reading, input, tested);
  const [, set = '', value] = /^(.+)(true|false)$/.exec(name) ?? [];
  if (reading.switches.has(set)) return setSwitch(reading, set, value === 'true');
  const command = reading.wrappers.has(name) ? reading.commands.get(name) : undefined;
  const values = command && readValues(input, command.parameters);
  if (values) return expandWrapper(reading, input, filledIn(command.body, values), start);
  keep(reading, input, start);
}

const literal = (name: string): string => name.replace(/[^\w@]/g, '\\$&');

function skipEnvironment(reading: Reading, input: Input, name: string, start: number): void {
  const closer = new RegExp(String.raw`\\end\s*\{${literal(name)}\}(?:[ \t]*\n)?`, 'g');
  closer.lastIndex = input.at;
  if (closer.test(input.text)) return void (input.at = closer.lastIndex);
  // A wrapper may open what another one closes.
  if (input.usedAt !== undefined) return keep(reading, input, start);
  input.at = input.text.length;
  const message = `\\begin{${name}} is never closed. Add \\end{${name}}.`;
  report(reading, input, start, { kind: 'unclosed environment', message, serious: !input.silent });
}

function useEnvironment(
  reading: Reading,
  input: Input,
  [side, name]: [string, string],
  start: number,
): Promise<void> | void {
  const begins = side === 'begin';
  if (name === 'document') {
    if (input.silent) return endFile(input);
    reading.standsAlone = true;
    reading.depth += begins ? 1 : -1;
    reading.ended = !begins && reading.depth <= 0;
    if (!begins) endFile(input);
    return;
  }
  if (begins && reading.hidden.has(name)) return skipEnvironment(reading, input, name, start);
  const defined = reading.environments.get(name);
  const wrapper = defined && unwrapped(defined, reading);
  const values = wrapper && (begins ? readValues(input, wrapper.parameters) : []);
  if (!values) return keep(reading, input, start);
  const code = filledIn(begins ? wrapper.opening : wrapper.closing, values);
  return expandWrapper(reading, input, code, start);
}

/** Its groups are `begin` or `end`, an environment, an author's command, and one for each handler. */
function patternFor({ environments, hidden, wrappers, switches }: Reading): RegExp {
  const named = ['document', ...hidden, ...environments.keys()].map(literal).join('|');
  const ofSwitches = [...switches.keys()].flatMap((name) => [`if${name}`, `${name}(?:true|false)`]);
  const commands = [
    ['(?!)', ...wrappers, ...ofSwitches].join('|'),
    ...handlers.map(([names]) => names),
  ];
  return new RegExp(
    String.raw`%|\\(?:(begin|end)\s*\{(${named})\}|(?:(${commands.join(')|(')}))(?![A-Za-z@]))`,
    'g',
  );
}

/** A line that holds only a comment leaves no blank line, which would end the paragraph. */
function skipComment(reading: Reading, input: Input, start: number): void {
  const { text } = input;
  let blanks = start;
  while (blanks > input.at && (text[blanks - 1] === ' ' || text[blanks - 1] === '\t')) blanks--;
  const fillsLine = blanks === 0 || text[blanks - 1] === '\n';
  emit(reading, input, text.slice(input.at, fillsLine ? blanks : start), input.at);
  input.at = lineEnd(text, start) + Number(fillsLine);
}

async function read(reading: Reading, input: Input): Promise<void> {
  const { text } = input;
  for (let from = 0; !reading.ended; from = Math.max(from, input.at)) {
    const pattern = (reading.pattern ??= patternFor(reading));
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (!match) return emit(reading, input, text.slice(input.at), input.at);
    const start = match.index;
    from = start + 1;
    if (isEscaped(text, start)) continue;
    if (match[0] === '%') {
      skipComment(reading, input, start);
      continue;
    }
    emit(reading, input, text.slice(input.at, start), input.at);
    input.at = pattern.lastIndex;
    const group = match.findIndex((part, index) => index >= 3 && part !== undefined);
    const handle = group === 3 ? useCommand : handlers[group - 4]?.[1];
    const pending = handle
      ? handle(reading, input, match[group]!, start)
      : useEnvironment(reading, input, [match[1]!, match[2]!], start);
    if (pending) await pending;
  }
}

export async function flatten(
  root: SourceFile,
  open: OpenFile,
  { preambles = [], folders: others = [] }: FlattenOptions = {},
): Promise<FlatDocument> {
  const reading: Reading = {
    ...{ root, open, definitions: [], theorems: new Map(), externals: [], problems: [] },
    ...{ files: new Set([root]), parts: [], length: 0, offsets: [], origins: [] },
    ...{ commands: new Map(), wrappers: new Set(), switches: new Map() },
    environments: new Map(packageDisplays.map((display) => [display.name, display])),
    hidden: new Set(hiddenEnvironments),
    ...{ standsAlone: false, depth: 0, ended: false, allowance: 2 ** 25 },
  };
  for (const file of preambles)
    await readFile(reading, file, { folders: [dirname(file.path)], silent: true });
  await readFile(reading, root, { folders: [dirname(root.path), ...others], silent: false });
  const { parts, offsets, origins, definitions, theorems, externals, files, problems } = reading;
  const placeAt = (offset: number): Place => {
    const part = lastUpTo(offsets, offset);
    const { input, at } = origins[part]!;
    return placeOf(input, at + offset - offsets[part]!);
  };
  const [text, { standsAlone }] = [parts.join(''), reading];
  return { root, text, standsAlone, definitions, theorems, externals, files, problems, placeAt };
}
