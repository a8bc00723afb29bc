// Reads a LaTeX document as one text: with its files included and its wrappers written out, and
// without comments, code, false branches and definitions. Formulas and statements are found in that.
import { dirname, join } from 'node:path';
import {
  bracedConditional,
  bracedConditionals,
  conditional,
  conditionals,
  declareSwitch,
  endOfBranch,
  setSwitch,
  setToggle,
  takeBranch,
  toggleSetters,
} from './conditionals.ts';
import { spelledOut } from './conditions.ts';
import {
  declareExternal,
  declareTheorem,
  defineBox,
  defineCommand,
  defineEnvironment,
  hideEnvironment,
} from './declarations.ts';
import { commandDefiners, environmentDefiners, filledIn, readValues } from './definitions.ts';
import { isRoot, lastUpTo, type OpenFile, type Place, type SourceFile } from '../files.ts';
import { ifFileExists, include, includeEach, loadPackage } from './includes.ts';
import {
  ancestors,
  emit,
  endFile,
  expand,
  keep,
  newReading,
  placeOf,
  readFile,
  report,
} from './reading.ts';
import type { Findings, Handler, Input, Reading } from './reading.ts';
import { referenceCommands, referencesOf } from '../references.ts';
import { openingOf, sharedReading } from './shared-openings.ts';
import { isEscaped, lineEnd, listed, readGroup, readStar, rewritten, take } from '../syntax.ts';
import { theoremDeclarers } from './theorems.ts';
import { address, inlineCode } from './verbatim.ts';
import { includeCommands, unwrapped } from './wrappers.ts';

export interface FlatDocument extends Findings {
  text: string;
  placeAt: (offset: number) => Place;
}

export interface FlattenOptions {
  /** Files to take definitions from first, for a chapter that has no preamble. */
  preambles?: readonly SourceFile[];
  /** Where else included files may lie, after the root's folder. */
  folders?: readonly string[];
}

/** One within a conditional guards against a second reading, and this is the first. */
const endInput: Handler = (_, input) => {
  if (!take(input, /\\(?:fi|else)(?![A-Za-z@])|\}/y)) endFile(input);
};

const handlers: [names: string, Handler][] = [
  [includeCommands, include],
  ['includeonly', (reading, input) => void (reading.only = listed(readGroup(input) ?? ''))],
  ['usepackage|RequirePackage|documentclass|LoadClass', loadPackage],
  ['IfFileExists', ifFileExists],
  ['foreach', includeEach],
  ['endinput', endInput],
  [commandDefiners, defineCommand],
  [environmentDefiners, defineEnvironment],
  [theoremDeclarers, declareTheorem],
  ['(?:re)?newtcolorbox|(?:New|Declare)TColorBox', defineBox],
  [
    '(?:ex|in)clude(?:comment|version)|lstnewenvironment|DefineVerbatimEnvironment|newtcblisting',
    hideEnvironment,
  ],
  ['external(?:cite)?document', declareExternal],
  ['newif', declareSwitch],
  [conditionals, conditional],
  ['else|fi', endOfBranch],
  [toggleSetters, setToggle],
  [bracedConditionals, bracedConditional],
  ['[vV]erb|lstinline|mintinline', inlineCode],
  ['url|href|nolinkurl', address],
  ['IEEE(?:yes|no)(?:sub)?number', (_, input) => void readStar(input)],
  ['IEEEeqnarraymulticol', (_, input) => void [readGroup(input), readGroup(input)]],
];

const deepestExpansion = 40;

function expandWrapper(
  reading: Reading,
  input: Input,
  code: string,
  start: number,
  values: readonly string[],
): Promise<void> | void {
  reading.allowance -= code.length + 100;
  if (reading.allowance > 0 && ancestors(input).length < deepestExpansion)
    return expand(reading, input, code, start, values);
  const name = /^\\(?:(?:begin|end)\s*\{([^{}]*)|([A-Za-z@]+))/.exec(input.text.slice(start))!;
  if (name[1]) reading.environments.delete(name[1]);
  else reading.wrappers.delete(name[2]!);
  const message = `${name[1] ?? name[0]} expands without end, and was left out. Check whether it is defined in terms of itself.`;
  report(reading, input, start, { kind: 'endless macro', message, serious: false });
}

const labelling = new RegExp(String.raw`\\(?:label|${referenceCommands})\*?(?=\s*\{)`, 'g');

/** A wrapper may put a prefix before its labels that changes from chapter to chapter. */
function withLabelsSpelledOut(reading: Reading, code: string): string {
  return rewritten(code, labelling, (cursor, [command]) => {
    const label = readGroup(cursor);
    return label === undefined ? command : `${command}{${spelledOut(reading, label)}}`;
  });
}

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
  if (!values) return keep(reading, input, start);
  const code = filledIn(withLabelsSpelledOut(reading, command.body), values);
  return expandWrapper(reading, input, code, start, values);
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
  let code = filledIn(begins ? wrapper.opening : wrapper.closing, values);
  // A wrapper that prints a statement under another's number tells which in a definition.
  const [restated] = /\\begin\{[^{}]*\}\s*$/.test(code) ? referencesOf(code) : [];
  if (restated) code += `[\\ref{${restated.label}}, restated]`;
  return expandWrapper(reading, input, code, start, values);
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

function act(reading: Reading, input: Input, match: RegExpExecArray): Promise<void> | void {
  if (match[1]) return useEnvironment(reading, input, [match[1], match[2]!], match.index);
  if (match[3]) return useCommand(reading, input, match[3], match.index);
  const name = match[0].slice(1);
  return handlers[match.indexOf(name, 4) - 4]![1](reading, input, name, match.index);
}

async function read(reading: Reading, input: Input): Promise<void> {
  const { text } = input;
  for (let from = input.at; !reading.ended; from = Math.max(from, input.at)) {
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
    const pending = act(reading, input, match);
    if (pending) await pending;
  }
}

/** For their editors, authors name a chapter's main file in a comment such as `% !TEX root = …`. */
async function declaredMain(chapter: SourceFile, open: OpenFile): Promise<SourceFile | undefined> {
  const name = /^%\s*!\s*tex\s+root\s*=\s*(.*\S)/im.exec(chapter.text.slice(0, 1000))?.[1];
  if (!name || isRoot(chapter)) return undefined;
  const path = join(dirname(chapter.path), name);
  const main = (await open(path)) ?? (await open(`${path}.tex`));
  return main === chapter ? undefined : main;
}

export async function flatten(
  root: SourceFile,
  open: OpenFile,
  { preambles: given = [], folders = [] }: FlattenOptions = {},
): Promise<FlatDocument> {
  const main = await declaredMain(root, open);
  const preambles = main ? [...given, main] : given;
  const searched = [dirname(root.path), ...(main ? [dirname(main.path)] : []), ...folders];
  const readRoot = (reading: Reading, text: string, at: number): Promise<void> =>
    read(reading, { file: root, text, at, folders: searched, silent: false, jumps: new Map() });
  const opening = openingOf(root);
  const key = JSON.stringify([opening, searched, preambles.map(({ path }) => path)]);
  const reading = await sharedReading(root, open, key, async () => {
    const reading = newReading(root, open, read);
    for (const file of preambles)
      await readFile(reading, file, { folders: [dirname(file.path)], silent: true });
    await readRoot(reading, opening, 0);
    return reading;
  });
  await readRoot(reading, root.text, opening.length);
  const { parts, offsets, origins, definitions, commands, theorems, externals } = reading;
  const { included, repeated, files, problems, standsAlone } = reading;
  const placeAt = (offset: number): Place => {
    const part = lastUpTo(offsets, offset);
    const { input, at } = origins[part]!;
    return placeOf(input, at + offset - offsets[part]!);
  };
  const declared = { definitions, commands, theorems, externals, standsAlone };
  return { root, included, repeated, files, problems, ...declared, text: parts.join(''), placeAt };
}
