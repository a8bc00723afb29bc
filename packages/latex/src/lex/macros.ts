// Expands macros, keeping each character's place in the source.
import { LatexError, limits } from '../errors.ts';
import { chooseBranch } from './conditionals.ts';
import { commandEnd, commentEnd, groupEnd, isLetter, matchEnd, skipBlanks } from './scanning.ts';
import { meanings } from './vocabulary.ts';
import {
  DEFINERS,
  DEFINER,
  readDefinition,
  UNEXPANDED,
  type Macro,
  type Macros,
} from './definitions.ts';

/** Text in which each character knows the span of the source that it comes from. */
interface Traced {
  text: string;
  starts: number[];
  ends: number[];
}

function append(target: Traced, source: Traced, from: number, to: number): void {
  if (from >= to) return;
  // A command must not run into a letter that comes from elsewhere.
  if (
    isLetter(source.text.charCodeAt(from)) &&
    isLetter(target.text.charCodeAt(target.text.length - 1))
  ) {
    if (/\\[A-Za-z@]+$/.test(target.text.slice(-64))) {
      target.text += ' ';
      target.starts.push(source.starts[from]!);
      target.ends.push(source.ends[from]!);
    }
  }
  target.text += source.text.slice(from, to);
  for (let index = from; index < to; index++) {
    target.starts.push(source.starts[index]!);
    target.ends.push(source.ends[index]!);
  }
}

function traced(text: string, start: number, end: number): Traced {
  const filled = (value: number): number[] => new Array<number>(text.length).fill(value);
  return { text, starts: filled(start), ends: filled(end) };
}

/** A frame of the expansion stack. The last frame is read first, and the earlier ones are what follows it. */
interface Frame {
  input: Traced;
  position: number;
}

/** The frame that holds the next token, with its position at that token. */
function nextFrame(frames: Frame[]): Frame {
  let frame = frames.at(-1)!;
  frame.position = skipBlanks(frame.input.text, frame.position);
  while (frame.position >= frame.input.text.length && frames.length > 1) {
    frames.pop();
    frame = frames.at(-1)!;
    frame.position = skipBlanks(frame.input.text, frame.position);
  }
  return frame;
}

function readArgument(frames: Frame[], use: Traced, until: string): Traced {
  const frame = nextFrame(frames);
  const { input, position } = frame;
  let end = position;
  try {
    if (!until)
      end = Math.max(groupEnd(input.text, end, end), matchEnd(INNER_NAME, input.text, end));
    while (until && !input.text.startsWith(until, end)) {
      end = skipBlanks(input.text, groupEnd(input.text, end, end));
    }
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    if (error.reason === 'unclosed-bracket') {
      throw new LatexError(error.reason, input.starts[error.position]!, error.problem);
    }
    const problem = `${use.text} lacks an argument; add one ${until ? `before ${until}` : 'in braces'}`;
    throw new LatexError('missing-argument', use.starts[0]!, problem);
  }
  frame.position = end + until.length;
  const braced = input.text[position] === '{' && groupEnd(input.text, position, position) === end;
  const argument = traced('', 0, 0);
  append(argument, input, position + Number(braced), end - Number(braced));
  return argument;
}

/** Steps over `text` if it comes next. */
function skipText(frames: Frame[], text: string): boolean {
  const frame = nextFrame(frames);
  const found = frame.input.text.startsWith(text, frame.position);
  if (found) frame.position += text.length;
  return found;
}

/** The commands of LaTeX's own that choose one of their arguments. */
const CHOICES = new Set(['\\mathchoice', '\\@ifnextchar', '\\@ifstar']);

function choose(use: Traced, frames: Frame[]): Traced {
  const read = (count: number): Traced[] =>
    Array.from({ length: count }, () => readArgument(frames, use, ''));
  // The first of the four styles is that of a displayed formula.
  if (use.text === '\\mathchoice') return read(4)[0]!;
  if (use.text === '\\@ifstar') return read(2)[skipText(frames, '*') ? 0 : 1]!;
  const [token, then, otherwise] = read(3) as [Traced, Traced, Traced];
  const { input, position } = nextFrame(frames);
  const end = input.text[position] === '\\' ? commandEnd(input.text, position) : position + 1;
  const wanted = token.text === '\\bgroup' ? '{' : token.text;
  return input.text.slice(position, end) === wanted ? then : otherwise;
}

/** What the conditional at `start` leaves, if it is one that can be run. The frame moves past it. */
function runConditional(frame: Frame, start: number): Traced | undefined {
  const { input } = frame;
  const branch = chooseBranch(input.text, start);
  if (!branch) return undefined;
  if (branch === 'unended') {
    const problem = 'a conditional is never ended; add \\fi';
    throw new LatexError('bad-definition', input.starts[start]!, problem);
  }
  const kept = traced('', 0, 0);
  append(kept, input, branch.from, branch.to);
  frame.position = branch.end;
  return kept;
}

function substitute(macro: Macro, use: Traced, frames: Frame[]): Traced {
  const [start, end] = [use.starts[0]!, use.ends.at(-1)!];
  const accept = (text: string): boolean => text !== '' && skipText(frames, text);
  accept(macro.delimiters?.[0] ?? '');
  const values: Traced[] = [];
  if (macro.optional !== undefined) {
    values.push(accept('[') ? readArgument(frames, use, ']') : traced(macro.optional, start, end));
  }
  while (values.length < macro.parameters) {
    values.push(readArgument(frames, use, macro.delimiters?.[values.length + 1] ?? ''));
  }
  const result = traced('', 0, 0);
  for (const part of macro.body.split(/(\\#|#[#1-9])/)) {
    const value = /^#\d$/.test(part) ? values[Number(part[1]) - 1] : undefined;
    const piece = value ?? traced(part === '##' ? '#' : part, start, end);
    append(result, piece, 0, piece.text.length);
    if (result.text.length > limits.length) throw macroLimit(use);
  }
  return result;
}

function macroLimit(use: Traced): LatexError {
  const problem =
    `${use.text} expands beyond ${limits.expansions} macros or ${limits.length} characters; ` +
    'check whether it is defined in terms of itself';
  return new LatexError('macro-limit', use.starts[0]!, problem);
}

const ONE_TOKEN = /^\s*(?:\\[A-Za-z]+|\\?.)\s*$/;
const LAST_COMMAND = /(\\[A-Za-z]+)\s*$/;
const HALF_FRACTION =
  /\\(?:[dtc]?frac|[dt]?binom)(?![A-Za-z])\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[^\s\\{}])\s*$/;

/** TeX takes all of a macro as one argument in `\hat\a` and `\frac\a\b`. */
function owesArgument(before: string): boolean {
  const tail = before.slice(-100);
  return (
    (meanings.get(LAST_COMMAND.exec(tail)?.[1] ?? '')?.arity ?? 0) > 0 || HALF_FRACTION.test(tail)
  );
}

/** The macro with braces around its body, if the text before it still expects an argument. */
function asArgument(macro: Macro, before: string): Macro {
  const isArgument = macro.parameters === 0 && !ONE_TOKEN.test(macro.body) && owesArgument(before);
  return isArgument ? { ...macro, body: `{${macro.body}}` } : macro;
}

const INNER_NAME = /\\[A-Za-z@]+/y;
const NEEDS_EXPANDING = new RegExp(String.raw`${DEFINERS.source}|\\mathchoice|\\ifmmode`);

function usesAny(latex: string, macros: Macros): boolean {
  for (let start = latex.indexOf('\\'); start >= 0;) {
    const end = commandEnd(latex, start);
    if (macros.has(latex.slice(start, end))) return true;
    start = latex.indexOf('\\', end);
  }
  return false;
}

/** The formula without its definitions and with its macros expanded; undefined if it has neither. */
export function expandMacros(latex: string, given?: Macros): Traced | undefined {
  if (!NEEDS_EXPANDING.test(latex) && !(given && usesAny(latex, given))) return undefined;
  let own: Map<string, Macro> | undefined;
  const starts = Array.from({ length: latex.length }, (_, index) => index);
  const frames: Frame[] = [
    { input: { text: latex, starts, ends: starts.map((start) => start + 1) }, position: 0 },
  ];
  const output = traced('', 0, 0);
  let expansions = 0;
  let produced = 0;
  for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
    const { input, position } = frame;
    const { text } = input;
    const start = matchEnd(/[^\\%]*/y, text, position);
    append(output, input, position, start);
    if (start >= text.length) {
      frames.pop();
      continue;
    }
    if (text[start] === '%') {
      frame.position = commentEnd(text, start);
      if (frame.position === start) append(output, input, start, ++frame.position);
      continue;
    }
    if (matchEnd(DEFINER, text, start) > start) {
      own ??= new Map(given);
      try {
        frame.position = readDefinition(text, start, own);
      } catch (error) {
        if (!(error instanceof LatexError)) throw error;
        throw new LatexError(error.reason, input.starts[error.position]!, error.problem);
      }
      continue;
    }
    const macros = own ?? given;
    // A package's inner macros have an @ in their names, which in \ar@{=} is no part of the name.
    const inner = text.slice(start, matchEnd(INNER_NAME, text, start));
    const isInner = macros?.has(inner) || CHOICES.has(inner);
    const end = isInner ? start + inner.length : commandEnd(text, start);
    frame.position = end;
    const name = text.slice(start, end);
    const macro = text.startsWith(UNEXPANDED, end) ? undefined : macros?.get(name);
    const branch = !macro && name.startsWith('\\if') ? runConditional(frame, start) : undefined;
    if (!macro && !branch && !CHOICES.has(name)) {
      append(output, input, start, end);
      continue;
    }
    const use = traced(name, input.starts[start]!, input.ends[end - 1]!);
    const expansion = macro
      ? substitute(asArgument(macro, output.text), use, frames)
      : (branch ?? choose(use, frames));
    produced += expansion.text.length;
    // Nested macros copy their arguments again and again, so the work has a bound of its own.
    const tooMuch = output.text.length > limits.length || produced > 10 * limits.length;
    if (++expansions > limits.expansions || tooMuch) throw macroLimit(use);
    frames.push({ input: expansion, position: 0 });
  }
  if (output.text.length > limits.length) {
    throw macroLimit(traced('the formula', output.starts[limits.length]!, 0));
  }
  return output;
}
