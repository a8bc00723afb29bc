// The types of a formula's two trees: the semantic tree, and the operator tree over its tokens.
import type { Token } from './lex/lexeme.ts';

/** Half-open offsets into the source. */
export interface Span {
  start: number;
  end: number;
}

/**
 * A number, letter, word or operator. `token` is its index among the formula's tokens, and `rest`
 * holds any others that spell it, as in `1{,}000` or `\not\in`. Synonyms have one `name`:
 * `\mathrm{Hom}`, `\text{Hom}` and `\operatorname{Hom}` are the symbol `\Hom`, and `spelling` is the
 * command or group that writes it.
 */
export interface Atom extends Span {
  type: 'number' | 'symbol';
  name: string;
  token: number;
  rest?: number[];
  spelling?: Expression;
}

/** `open` and `close` are token indices. An environment's body is its rows. */
export interface Group extends Span {
  type: 'group' | 'environment';
  brackets: [open: string, close: string];
  open: number;
  close: number;
  body: Expression | null;
}

/** A command with its TeX arguments, or `\text` with its words, braces and inner formulas. */
export interface Command extends Span {
  type: 'command' | 'text';
  name: string;
  token: number;
  args: Expression[];
}

export interface Script {
  place: 'sub' | 'sup' | 'presub' | 'presup';
  /** The index of `_` or `^`; null for a prime or a Unicode script. */
  marker: number | null;
  value: Expression;
}

export interface Scripted extends Span {
  type: 'scripted';
  base: Expression | null;
  scripts: Script[];
  /** The `{}` that prescripts are written on. */
  carrier?: Group;
}

/** Operators of one precedence, each between two operands. A fragment lacks an operand. */
export interface Chain extends Span {
  type: 'chain';
  nests: 'left' | 'right';
  operators: Expression[];
  operands: (Expression | null)[];
}

/** `call` is `f(x)` or `\sin x`, and `differential` is the `dx` of an integral or form. */
export interface Application extends Span {
  type: 'prefix' | 'postfix' | 'call' | 'differential';
  operator: Expression;
  operand: Expression;
}

/** A big operator, a quantifier or a λ. `bound` holds its differentials or quantified variables. */
export interface Binding extends Span {
  type: 'binding';
  operator: Expression;
  bound: Expression[];
  /** The dot between the variables and the body of `\lambda x.y`. */
  dot?: Atom;
  body: Expression | null;
}

/** Things side by side: factors, or a statement with its side conditions and closing stop. */
export interface Sequence extends Span {
  type: 'product' | 'clauses';
  items: Expression[];
}

export type Expression =
  Atom | Group | Command | Scripted | Chain | Application | Binding | Sequence;

export interface SemanticTree {
  latex: string;
  tokens: Token[];
  root: Expression;
  /** The commands read as plain symbols for want of a meaning, once for each use. */
  unknownCommands: string[];
}

/** A tree over tokens. `heads[i]` is the head of token `i`, counted from 1, and 0 at the root. */
export interface OperatorTree {
  latex: string;
  tokens: Token[];
  heads: number[];
  unknownCommands: string[];
}
