// The state of a document that is being flattened, and the steps that all commands share.
import type { Command, Environment } from './definitions.ts';
import { placeIn, type OpenFile, type Place, type Problem, type SourceFile } from '../files.ts';
import type { Cursor } from '../syntax.ts';
import type { Theorem } from './theorems.ts';
import { hiddenEnvironments, packageDisplays } from './wrappers.ts';

/** What a document declares, and what went wrong in reading it. */
export interface Findings {
  root: SourceFile;
  /** The definitions of macros, each with the offset in the flat text at which it was made. */
  definitions: { source: string; offset: number }[];
  /** The last meaning of each macro, by its name without the backslash. */
  commands: Map<string, Command>;
  /** By the name of the environment. */
  theorems: Map<string, Theorem>;
  /** The documents whose labels it can refer to, by `\externaldocument`. */
  externals: { prefix: string; name: string }[];
  /** The root, and the files whose text it includes. */
  included: Set<SourceFile>;
  /** The paths of those that it includes more than once. */
  repeated: Set<string>;
  /** The included files, and those from which it takes only definitions. */
  files: Set<SourceFile>;
  problems: Problem[];
  /** It has a `document` environment, which a loose chapter has not. */
  standsAlone: boolean;
}

/** A file that is being read, or the expansion of a wrapper within one. */
export interface Input extends Cursor {
  file: SourceFile;
  /** For an expansion: the offset in its parent at which the wrapper was used. */
  usedAt?: number;
  /** The passages that an expansion took from its parent, which keep their own lines. */
  copied?: readonly string[];
  parent?: Input;
  folders: readonly string[];
  /** Only its definitions count, as in a style file. */
  silent: boolean;
  /** From the `\else` or `\fi` that ends a true branch, to the end of its conditional. */
  jumps: Map<number, number>;
}

/** The state of one document's reading. */
export interface Reading extends Findings {
  open: OpenFile;
  /** Reads an input to its end. */
  read: (reading: Reading, input: Input) => Promise<void>;
  parts: string[];
  length: number;
  /** For each part, its offset in the text and where it comes from. */
  offsets: number[];
  origins: { input: Input; at: number }[];
  wrappers: Set<string>;
  environments: Map<string, Environment>;
  hidden: Set<string>;
  /** The values of the conditionals that `\newif` made, by their names without "if". */
  switches: Map<string, boolean>;
  /** The same for the toggles of etoolbox. */
  toggles: Map<string, boolean>;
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
export type Handler = (
  reading: Reading,
  input: Input,
  name: string,
  start: number,
) => Promise<void> | void;

export function newReading(root: SourceFile, open: OpenFile, read: Reading['read']): Reading {
  return {
    root,
    definitions: [],
    commands: new Map(),
    theorems: new Map(),
    externals: [],
    included: new Set([root]),
    repeated: new Set(),
    files: new Set([root]),
    problems: [],
    standsAlone: false,
    open,
    read,
    parts: [],
    length: 0,
    offsets: [],
    origins: [],
    wrappers: new Set(),
    environments: new Map(packageDisplays.map((display) => [display.name, display])),
    hidden: new Set(hiddenEnvironments),
    switches: new Map(),
    toggles: new Map(),
    depth: 0,
    ended: false,
    allowance: 2 ** 25,
  };
}

export function emit(reading: Reading, input: Input, text: string, at: number): void {
  if (input.silent || !text) return;
  reading.parts.push(text);
  reading.offsets.push(reading.length);
  reading.origins.push({ input, at });
  reading.length += text.length;
}

/** Leaves in the text what was read from `start` on. */
export function keep(reading: Reading, input: Input, start: number): void {
  emit(reading, input, input.text.slice(start, input.at), start);
}

export function placeOf({ file, text, parent, usedAt, copied = [] }: Input, at: number): Place {
  if (usedAt === undefined) return placeIn(file, at);
  for (const passage of copied) {
    const start = text.lastIndexOf(passage, at);
    if (start < 0 || at >= start + passage.length) continue;
    const source = parent!.text.indexOf(passage, usedAt);
    if (source >= 0) return placeOf(parent!, source + at - start);
  }
  return placeOf(parent!, usedAt);
}

export function report(
  reading: Reading,
  input: Input,
  at: number,
  problem: Omit<Problem, keyof Place>,
): void {
  reading.problems.push({ ...placeOf(input, at), ...problem });
}

export function ancestors(input: Input | undefined): Input[] {
  return input ? [...ancestors(input.parent), input] : [];
}

export async function expand(
  reading: Reading,
  input: Input,
  text: string,
  usedAt: number,
  copied?: readonly string[],
): Promise<void> {
  // A command at the end must not run into the letters that follow.
  const spaced = /\\[A-Za-z]+$/.test(text.slice(-40)) ? `${text} ` : text;
  await reading.read(reading, {
    ...input,
    text: spaced,
    at: 0,
    usedAt,
    copied,
    parent: input,
    jumps: new Map(),
  });
}

export function readFile(
  reading: Reading,
  file: SourceFile,
  from: Pick<Input, 'folders' | 'silent' | 'parent'>,
): Promise<void> {
  reading.files.add(file);
  if (!from.silent) {
    if (reading.included.has(file)) reading.repeated.add(file.path);
    reading.included.add(file);
  }
  return reading.read(reading, { ...from, file, text: file.text, at: 0, jumps: new Map() });
}

export function endFile(input: Input): void {
  input.at = input.text.length;
  if (input.usedAt !== undefined) endFile(input.parent!);
}
