// Reads macro definitions.
import { LatexError } from '../errors.ts';
import { commandEnd, groupEnd, matchEnd, skipBlanks } from './scanning.ts';
import { meanings } from './vocabulary.ts';

export interface Macro {
  readonly parameters: number;
  /** The default of the first parameter, if that is optional. */
  readonly optional?: string;
  /** For `\def`: the text that must stand before the first parameter and after each one. */
  readonly delimiters?: readonly string[];
  readonly body: string;
}

/** Macros by name, backslash included. */
export type Macros = ReadonlyMap<string, Macro>;

export const DEFINERS =
  /\\(?:(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter|[gex]?def|let)(?![A-Za-z])/;

export const DEFINER = new RegExp(`${DEFINERS.source}\\*?`, 'y');

const NAME = /\s*(?:\{\s*(\\(?:[A-Za-z@]+|[^\s]))\s*\}|(\\(?:[A-Za-z@]+|[^\s])))/y;

const COUNT = /\s*\[\s*(\d)\s*\](?:\s*\[([^\]]*)\])?/y;

function matchAt(pattern: RegExp, source: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(source);
}

/** Adds the definition at `start` to `macros`, and returns its end; `start` if there is none. */
export function readDefinition(source: string, start: number, macros: Map<string, Macro>): number {
  let position = matchEnd(DEFINER, source, start);
  if (position === start) return start;
  const definer = source.slice(start, position);
  const named = matchAt(NAME, source, position);
  if (!named) {
    const problem = `${definer} needs the name of a command after it, such as \\R`;
    throw new LatexError('bad-definition', start, problem);
  }
  const name = named[1] ?? named[2]!;
  position += named[0].length;
  const argument = (): string => {
    const from = skipBlanks(source, position);
    position = groupEnd(source, from, start);
    const text = source.slice(from, position);
    return (text[0] === '{' ? text.slice(1, -1) : text).replace(/(?<!\\)%.*\n/g, '');
  };
  let macro: Macro;
  if (definer.startsWith('\\DeclareMathOperator')) {
    const star = definer.endsWith('*') ? '*' : '';
    macro = { parameters: 0, body: `\\operatorname${star}{${argument()}}` };
  } else if (definer === '\\DeclarePairedDelimiter') {
    macro = {
      parameters: 1,
      delimiters: ['*', ''],
      body: `\\left${argument()} #1\\right${argument()}`,
    };
  } else if (definer === '\\let') {
    position = matchEnd(/\s*=/y, source, position);
    const body = argument();
    macro = macros.get(body) ?? { parameters: 0, body: builtIn(body) };
  } else if (definer.endsWith('def')) {
    const brace = source.indexOf('{', position);
    if (brace < 0) throw new LatexError('bad-definition', start, `${name} needs a body in braces`);
    const delimiters = source
      .slice(position, brace)
      .split(/#\d/)
      .map((text) => text.trim());
    position = brace;
    macro = { parameters: delimiters.length - 1, delimiters, body: argument() };
  } else {
    const count = matchAt(COUNT, source, position);
    position += count?.[0].length ?? 0;
    macro = { parameters: Number(count?.[1] ?? 0), optional: count?.[2], body: argument() };
  }
  const provided = definer.startsWith('\\provide') && (macros.has(name) || meanings.has(name));
  if (!provided) macros.set(name, macro);
  return position;
}

/**
 * `\let` keeps a command's meaning even if the command is redefined later. The zero-width space
 * after the name stops its expansion, and the lexer reads it as a blank.
 */
export const UNEXPANDED = '\u200b\u200b\u2060';

function builtIn(command: string): string {
  return meanings.has(command) ? command + UNEXPANDED : command;
}

/**
 * The macros that a preamble or style file defines. All else in it is passed over.
 * To add to a preset, give it as `base`.
 */
export function readMacros(text: string, base?: Macros): Macros {
  const macros = new Map(base);
  for (let position = 0; position < text.length;) {
    if (text[position] === '%') position = matchEnd(/.*/y, text, position);
    else if (text[position] !== '\\') position++;
    else position = Math.max(readDefinition(text, position, macros), commandEnd(text, position));
  }
  return macros;
}
