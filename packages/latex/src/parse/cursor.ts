// The parser's state, and the steps that all its rules share.
import { limits, tooDeep } from '../errors.ts';
import { readHabits, type Habits } from './habits.ts';
import { at, type Lexeme } from '../lex/lexeme.ts';
import type { Application, Atom, Expression, Sequence } from '../tree.ts';

/** The rules that inner rules call back into. Passing them along avoids a cycle of imports. */
export interface Rules {
  parseRange(cursor: Cursor, start: number, end: number): Expression | null;
  parseExpression(cursor: Cursor, minimum: number): Expression | null;
  continueExpression(cursor: Cursor, left: Expression | null, minimum: number): Expression | null;
  parseSigned(cursor: Cursor, minimum: number): Expression | null;
  parseApplication(cursor: Cursor): Expression;
  parseDisguised(cursor: Cursor): Expression | undefined;
}

/** The parser's place among the tokens of the innermost group. */
export interface Cursor {
  rules: Rules;
  lexemes: Lexeme[];
  index: number;
  end: number;
  depth: number;
  /** How many integrals in this group are waiting for their differentials. */
  integrals: number;
  /** The big operator whose body is being read, or ''. */
  big: string;
  /** The place of that operator among the lexemes. */
  bigIndex: number;
  /** Whether an integral's differential form is being read. */
  inForm: boolean;
  /** Read when first needed. */
  habits: Habits | undefined;
}

export function habitsOf(cursor: Cursor): Habits {
  return (cursor.habits ??= readHabits(cursor.lexemes));
}

export function peek(cursor: Cursor, ahead = 0): Lexeme {
  return at(cursor.lexemes, cursor.index + ahead, cursor.end);
}

/** Goes one level deeper. The caller restores `depth`. */
export function descend(cursor: Cursor): void {
  if (++cursor.depth > limits.nesting) {
    throw tooDeep(cursor.lexemes[Math.min(cursor.index, cursor.lexemes.length - 1)]!.start);
  }
}

export function takeAtom(cursor: Cursor): Atom {
  const { role, name, start, end, index, tail } = cursor.lexemes[cursor.index++]!;
  const type = role === 'number' ? 'number' : 'symbol';
  if (!tail) return { type, start, end, name, token: index };
  const rest = tail.map((letter) => letter.index);
  return { type, start, end: Math.max(end, tail.at(-1)!.end), name, token: index, rest };
}

/** Adds the next `count` tokens to the spelling of `atom`. */
export function extendAtom(cursor: Cursor, atom: Atom, count: number): void {
  for (; count > 0; count--) {
    atom.end = Math.max(atom.end, peek(cursor).end);
    (atom.rest ??= []).push(cursor.lexemes[cursor.index++]!.index);
  }
}

export function apply(
  type: Application['type'],
  operator: Expression,
  operand: Expression,
): Application {
  const start = Math.min(operator.start, operand.start);
  return { type, start, end: Math.max(operator.end, operand.end), operator, operand };
}

export function sequence(type: Sequence['type'], items: Expression[]): Expression {
  const first = items[0]!;
  return items.length === 1 ? first : { type, start: first.start, end: items.at(-1)!.end, items };
}
