// The state of the lexer: its tokens so far, its mode, and the arguments and braces that are open.
import { LatexError } from '../errors.ts';
import { lexeme, plain, type Lexeme, type Meaning } from './lexeme.ts';

/**
 * `styled` is the inside of `\mathrm{…}`, `name` that of `\operatorname{…}`, and `box` that of a
 * box that only moves or scales a formula.
 */
type Mode = 'math' | 'styled' | 'name' | 'text' | 'box';

export interface Lexer {
  source: string;
  position: number;
  end: number;
  lexemes: Lexeme[];
  space: number;
  mode: Mode;
  /** How many arguments the commands so far still expect, and the mode of the next one. */
  owed: number;
  owedMode: Mode | undefined;
  /** Whether `\xymatrix` has come, and whether an arrow has since the last cell began. */
  inDiagram: boolean;
  inArrow: boolean;
  /** What to go back to at the end of each open brace, option or formula inside text. */
  outer: { closer: string; mode: Mode; owed: number }[];
}

export function skip(lexer: Lexer, end: number, width: number): void {
  lexer.position = end;
  lexer.space += width;
}

export function emit(lexer: Lexer, end: number, meaning: Meaning, text?: string): Lexeme {
  const start = lexer.position;
  const token = lexeme(text ?? lexer.source.slice(start, end), start, end, meaning);
  token.space = lexer.space;
  token.isArgument = lexer.owed > 0;
  token.index = lexer.lexemes.push(token) - 1;
  lexer.position = end;
  lexer.space = 0;
  if (lexer.owed > 0) lexer.owed--;
  lexer.owed += meaning.arity;
  if (meaning.arity > 0) lexer.owedMode = argumentMode(meaning, lexer.mode);
  else if (lexer.owedMode && meaning.name !== '{') lexer.owedMode = undefined;
  return token;
}

/** The mode in which a command's argument is read, if the command sets one. */
function argumentMode({ role, name }: Meaning, mode: Mode): Mode | undefined {
  if (role === 'script') return undefined;
  if (role === 'text') return 'text';
  if (name === '\\operatorname') return 'name';
  return mode === 'math' && name.startsWith('\\math') ? 'styled' : undefined;
}

export function enter(lexer: Lexer, opener: Lexeme, closer: string): void {
  opener.strict = true;
  lexer.outer.push({ closer, mode: lexer.mode, owed: lexer.owed });
  lexer.mode = lexer.owedMode ?? lexer.mode;
  lexer.owed = 0;
  lexer.owedMode = undefined;
}

export function leave(lexer: Lexer, end: number, meaning: Meaning): void {
  emit(lexer, end, meaning).strict = true;
  const outer = lexer.outer.pop();
  lexer.mode = outer?.mode ?? 'math';
  lexer.owed = outer?.owed ?? 0;
}

/** `$`, `\(` or `\)`, which belong in a formula only around mathematics inside text. */
export function dollar(lexer: Lexer, end: number): void {
  if (lexer.mode === 'box') skip(lexer, end, 0);
  else if (lexer.outer.at(-1)?.closer === '$') leave(lexer, end, plain('$', 'close', 'bracket'));
  else if (lexer.mode === 'text') {
    enter(lexer, emit(lexer, end, plain('$', 'open', 'bracket')), '$');
    lexer.mode = 'math';
  } else {
    const text = lexer.source.slice(lexer.position, end);
    const mend = text === '$' ? 'write \\$ for money' : 'remove it';
    const problem = `${text} stands inside a formula; give one formula at a time, or ${mend}`;
    throw new LatexError('stray-dollar', lexer.position, problem);
  }
}
