// Decides the tests of conditionals. Undefined means that only TeX could tell.
import type { Reading } from './reading.ts';
import { readGroup, take, type Cursor } from '../syntax.ts';

type Known = Pick<Reading, 'commands' | 'switches' | 'toggles'>;
type Test = (known: Known, cursor: Cursor) => boolean | undefined;

const token = /\\(?:[A-Za-z@]+|[^])|[^\s%]/y;
const isCommand = (written: string): boolean => written.startsWith('\\');
const isBlank = (text?: string): boolean => !text?.trim();

/** `text` with its macros that stand for plain words written out, as in a label or a file's name. */
export function spelledOut(known: Known, text: string, depth = 8): string {
  if (depth === 0 || !text.includes('\\')) return text;
  return text.replace(/\\([A-Za-z@]+)(?:\{\}|\s*)/g, (use, name) => {
    const command = known.commands.get(name);
    if (!command || command.parameters.length > 0) return use;
    const words = spelledOut(known, command.body, depth - 1);
    return words.includes('\\') ? use : words;
  });
}

const sameMeaning: Test = ({ commands }, cursor) => {
  const built = take(cursor, /\\csname\b\s*(?:([\w@]+)\s*\\endcsname\s*\\relax)?/y);
  if (built) return built[1] ? !commands.has(built[1]) : undefined;
  const [first, second] = [take(cursor, token)?.[0], take(cursor, token)?.[0]];
  if (!first || !second) return undefined;
  if (first === second || !isCommand(first) || !isCommand(second)) return first === second;
  const [one, other] = [first, second].map((name) =>
    /^\\@?empty$/.test(name) ? '' : commands.get(name.slice(1))?.body,
  );
  const asksIfDefined = [first, second].some((name) => /^\\@?undef(?:ined)?$/.test(name));
  return asksIfDefined || (one !== undefined && other !== undefined) ? one === other : undefined;
};

const sameCharacter: Test = (known, cursor) => {
  if (take(cursor, /0(?=\s)/y)) return false;
  if (take(cursor, /\\relax\s*\\detokenize/y)) return isBlank(readGroup(cursor));
  const written = [take(cursor, token)?.[0], take(cursor, token)?.[0]];
  const [first, second] = written.map((one = '') => spelledOut(known, one));
  if (!first || !second || isCommand(first) || isCommand(second)) return undefined;
  return first[0] === (first[1] ?? second[0]);
};

const comparison: Test = (known, cursor) => {
  const test = take(cursor, /(-?\d+|\\[A-Za-z@]+)\s*([<=>])\s*(-?\d+|\\[A-Za-z@]+)/y);
  if (!test) return undefined;
  const difference = Number(spelledOut(known, test[1]!)) - Number(spelledOut(known, test[3]!));
  return Number.isNaN(difference) ? undefined : test[2] === '<=>'[Math.sign(difference) + 1];
};

const isDefined: Test = ({ commands }, cursor) => {
  const name = take(cursor, /([A-Za-z@]+)\s*\\endcsname|\\([A-Za-z@]+)/y);
  return name && commands.has(name[1] ?? name[2]!);
};

/** Those of TeX, whose branches end with `\else` and `\fi`. */
export const primitiveTests: Record<string, Test> = {
  iftrue: () => true,
  iffalse: () => false,
  if: sameCharacter,
  ifx: sameMeaning,
  ifnum: comparison,
  ifdefined: isDefined,
  ifcsname: isDefined,
};

const sameText: Test = (known, cursor) => {
  const written = [readGroup(cursor), readGroup(cursor)];
  const [first, second] = written.map((text = '') => spelledOut(known, text));
  return first === second || !first || !second || !`${first}${second}`.includes('\\')
    ? first === second
    : undefined;
};

const isEmpty: Test = (_, cursor) => isBlank(readGroup(cursor));
const isGiven: Test = (_, cursor) => !isBlank(readGroup(cursor));
const switchIsOn: Test = ({ switches }, cursor) => switches.get(readGroup(cursor)?.trim() ?? '');

const withinIfThenElse: Record<string, Test> = {
  boolean: switchIsOn,
  equal: sameText,
  isempty: isEmpty,
};

/** Those of packages, whose branches stand in braces. An argument that was left out is empty here. */
export const bracedTests: Record<string, Test> = {
  iftoggle: ({ toggles }, cursor) => toggles.get(readGroup(cursor)?.trim() ?? ''),
  ifbool: switchIsOn,
  ifstrempty: isEmpty,
  ifblank: isEmpty,
  ifstrequal: sameText,
  IfNoValue: isEmpty,
  IfBlank: isEmpty,
  IfValue: isGiven,
  IfBoolean: isGiven,
  ifthenelse(known, cursor) {
    const inner = { text: readGroup(cursor) ?? '', at: 0 };
    const name = take(inner, /\\(boolean|equal|isempty)\b/y)?.[1];
    const value = (name ? withinIfThenElse[name]! : comparison)(known, inner);
    return isBlank(inner.text.slice(inner.at)) ? value : undefined;
  },
};
