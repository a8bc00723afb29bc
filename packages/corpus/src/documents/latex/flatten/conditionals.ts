// Takes the true branch of a conditional. One whose value is not known here has both branches read.
import { bracedTests, primitiveTests } from './conditions.ts';
import { expand, keep, report, type Handler, type Input, type Reading } from './reading.ts';
import { isEscaped, readArgument, readGroup, take } from '../syntax.ts';

/** Those that take their branches in braces, as `\ifthenelse` does, end with no `\fi`. */
const marks =
  /%.*|\\newif\s*\\[A-Za-z@]+|\\(else|fi|if(?!f\b)[A-Za-z@]*(?!\s*\{)|if(?:true|false|x)?)(?![A-Za-z@])/g;

interface Branches {
  /** Where the conditional's own `\else` starts, if it has one. */
  otherwise?: number;
  /** Where its `\fi` starts. */
  end: number;
}

/** The branches of the conditional whose test ends at `start`. `switches` come from `\newif`. */
function branchesFrom(
  text: string,
  start: number,
  switches: ReadonlyMap<string, boolean>,
): Branches | undefined {
  const pattern = new RegExp(
    [...[...switches.keys()].map((name) => String.raw`\\if${name}(?=\s*\{)`), marks.source].join(
      '|',
    ),
    'g',
  );
  pattern.lastIndex = start;
  let otherwise: number | undefined;
  let first: Branches | undefined;
  for (let depth = 0, mark = pattern.exec(text); mark; mark = pattern.exec(text)) {
    if (isEscaped(text, mark.index)) pattern.lastIndex = mark.index + 1;
    else if (mark[0].startsWith('\\if')) depth++;
    else if (mark[1] === 'else' && depth === 0) otherwise ??= mark.index;
    else if (mark[1] === 'fi') {
      if (depth-- === 0) return { otherwise, end: mark.index };
      first ??= { otherwise, end: mark.index };
    }
  }
  // Some command only looked like a conditional.
  return first;
}

export function setSwitch(reading: Reading, name: string, value: boolean): void {
  if (!reading.switches.has(name)) reading.pattern = undefined;
  reading.switches.set(name, value);
}

export function takeBranch(reading: Reading, input: Input, value: boolean): void {
  const branches = branchesFrom(input.text, input.at, reading.switches);
  if (!branches) {
    if (value) return;
    if (!input.silent && input.usedAt === undefined) {
      const message = 'this conditional is never closed, and hides the rest of the file. Add \\fi.';
      report(reading, input, input.at, { kind: 'unclosed environment', message, serious: true });
    }
    input.at = input.text.length;
    return;
  }
  const { otherwise, end } = branches;
  const after = end + '\\fi'.length;
  input.jumps.set(value ? (otherwise ?? end) : end, after);
  if (!value) input.at = otherwise === undefined ? after : otherwise + '\\else'.length;
}

export const declareSwitch: Handler = (reading, input) => {
  const name = take(input, /\\if([A-Za-z@]+)/y)?.[1];
  if (name) setSwitch(reading, name, false);
};

export const conditionals = Object.keys(primitiveTests).join('|');

export const conditional: Handler = (reading, input, name, start) => {
  const afterName = input.at;
  const value = primitiveTests[name]!(reading, input);
  if (value !== undefined) return takeBranch(reading, input, value);
  input.at = afterName;
  keep(reading, input, start);
};

export const endOfBranch: Handler = (reading, input, _, start) => {
  const after = input.jumps.get(start);
  if (after === undefined) keep(reading, input, start);
  else input.at = after;
};

export const toggleSetters = '(?:new|set)(?:toggle|bool|boolean)|(?:toggle|bool)(?:true|false)';

export const setToggle: Handler = (reading, input, command) => {
  const name = readGroup(input)?.trim();
  const value = command.startsWith('set') ? (readGroup(input) ?? '') : command;
  if (!name) return;
  if (command.includes('toggle')) reading.toggles.set(name, /true/i.test(value));
  else if (/^[A-Za-z@]+$/.test(name)) setSwitch(reading, name, /true/i.test(value));
};

/** The names of xparse's conditionals end with the branches that follow: `TF`, `T` or `F`. */
export const bracedConditionals = Object.keys(bracedTests)
  .map((name) => (name.startsWith('If') ? `${name}(?:TF|T|F)` : name))
  .join('|');

export const bracedConditional: Handler = (reading, input, command, start) => {
  const afterName = input.at;
  const [branches = 'TF'] = /[TF]+$/.exec(command) ?? [];
  const value = bracedTests[command.replace(branches, '')]!(reading, input);
  if (value === undefined) {
    input.at = afterName;
    return keep(reading, input, start);
  }
  const yes = branches.includes('T') ? readArgument(input) : '';
  const no = branches.includes('F') ? readArgument(input) : '';
  const taken = (value ? yes : no) ?? '';
  return expand(reading, input, taken, start, [taken]);
};
