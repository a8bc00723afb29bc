// Reads a LaTeX document as one text: with its files included and its wrappers written out, and
// without comments, code, false branches and definitions. Formulas and statements are found in that.
import { dirname } from 'node:path';
import {
  bracedConditional,
  conditional,
  declareSwitch,
  endOfBranch,
  setSwitch,
  setToggle,
  takeBranch,
  toggleSetters,
} from './conditionals.ts';
import {
  declareExternal,
  declareTheorem,
  defineCommand,
  defineEnvironment,
  hideEnvironment,
} from './declarations.ts';
import { commandDefiners, environmentDefiners, filledIn, readValues } from './definitions.ts';
import { lastUpTo, type OpenFile, type Place, type SourceFile } from './files.ts';
import { ifFileExists, include, loadPackage } from './includes.ts';
import { ancestors, emit, endFile, expand, keep, placeOf, readFile, report } from './reading.ts';
import type { Findings, Handler, Input, Reading } from './reading.ts';
import { referencesOf } from './references.ts';
import { isEscaped, lineEnd, listed, readGroup, readStar, take } from './syntax.ts';
import { theoremDeclarers } from './theorems.ts';
import { hiddenEnvironments, includeCommands, packageDisplays, unwrapped } from './wrappers.ts';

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
  ['includeonly', (reading, input) => void (reading.only = listed(readGroup(input) ?? ''))],
  ['usepackage|RequirePackage|documentclass|LoadClass', loadPackage],
  ['IfFileExists', ifFileExists],
  ['endinput', (_, input) => endFile(input)],
  [commandDefiners, defineCommand],
  [environmentDefiners, defineEnvironment],
  [theoremDeclarers, declareTheorem],
  [
    '(?:ex|in)clude(?:comment|version)|lstnewenvironment|DefineVerbatimEnvironment',
    hideEnvironment,
  ],
  ['external(?:cite)?document', declareExternal],
  ['newif', declareSwitch],
  ['if(?:true|false|defined|x)?', conditional],
  ['else|fi', endOfBranch],
  [toggleSetters, setToggle],
  ['iftoggle|ifbool|ifthenelse', bracedConditional],
  ['verb|lstinline', inlineCode],
  ['url|href', address],
  ['IEEE(?:yes|no)(?:sub)?number', (_, input) => void readStar(input)],
];

const deepestExpansion = 40;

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
  let code = filledIn(begins ? wrapper.opening : wrapper.closing, values);
  // A wrapper that prints a statement under another's number tells which in a definition.
  const [restated] = /\\begin\{[^{}]*\}\s*$/.test(code) ? referencesOf(code) : [];
  if (restated) code += `[\\ref{${restated.label}}]`;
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

function act(reading: Reading, input: Input, match: RegExpExecArray): Promise<void> | void {
  if (match[1]) return useEnvironment(reading, input, [match[1], match[2]!], match.index);
  if (match[3]) return useCommand(reading, input, match[3], match.index);
  const name = match[0].slice(1);
  return handlers[match.indexOf(name, 4) - 4]![1](reading, input, name, match.index);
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
    const pending = act(reading, input, match);
    if (pending) await pending;
  }
}

export async function flatten(
  root: SourceFile,
  open: OpenFile,
  { preambles = [], folders = [] }: FlattenOptions = {},
): Promise<FlatDocument> {
  const findings: Omit<Findings, 'standsAlone'> = {
    root,
    definitions: [],
    commands: new Map(),
    theorems: new Map(),
    externals: [],
    included: new Set(),
    files: new Set([root]),
    problems: [],
  };
  const reading: Reading = {
    ...findings,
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
  for (const file of preambles)
    await readFile(reading, file, { folders: [dirname(file.path)], silent: true });
  await readFile(reading, root, { folders: [dirname(root.path), ...folders], silent: false });
  const { parts, offsets, origins, standsAlone } = reading;
  const placeAt = (offset: number): Place => {
    const part = lastUpTo(offsets, offset);
    const { input, at } = origins[part]!;
    return placeOf(input, at + offset - offsets[part]!);
  };
  return { ...findings, standsAlone, text: parts.join(''), placeAt };
}
