// Tokens as the parser sees them, with their roles and precedence, and ways to step over them.
export const TOKEN_KINDS = [
  'letter',
  'number',
  'symbol',
  'word',
  'operator',
  'relation',
  'separator',
  'function',
  'command',
  'script',
  'bracket',
  'environment',
] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/**
 * A visible token. `text` has no white space. `start` and `end` are half-open offsets into the
 * source; a token from the body of a macro has the span of the macro's name where it is used.
 */
export interface Token {
  text: string;
  start: number;
  end: number;
  kind: TokenKind;
}

/** What a token does in the grammar. */
export type Role =
  | 'letter'
  | 'number'
  | 'symbol'
  | 'word'
  | 'command' // takes arguments as TeX does: \frac, \hat
  | 'text'
  | 'switch' // \rm
  | 'function'
  | 'big'
  | 'quantifier'
  | 'lead' // words that introduce a statement: \text{if}
  | 'prefix' // takes one factor: \partial, \neg
  | 'infix'
  | 'postfix'
  | 'evaluation' // the bar of f|_A
  | 'stop' // punctuation that closes a formula
  | 'script'
  | 'mark' // a script without a marker: a prime, ²
  | 'open'
  | 'close'
  | 'bar'
  | 'end'; // stands after the last token

/** How tightly infix operators bind, loosest first. */
export const Level = {
  none: 0,
  row: 1,
  cell: 2,
  over: 3,
  builder: 4,
  list: 5,
  implication: 6,
  or: 7,
  and: 8,
  colon: 9,
  clause: 10,
  relation: 11,
  enumeration: 12,
  ratio: 13,
  union: 14,
  intersection: 15,
  sum: 16,
  product: 17,
  factor: 18,
} as const;

export interface Meaning {
  /** One spelling for all synonyms: `\le` for `\leq` and `≤`, `(` for `\left(`. */
  name: string;
  role: Role;
  kind: TokenKind;
  level: number;
  arity: number;
}

/** A token with what the parser knows of it. Context may change `role` and `level`. */
export interface Lexeme extends Token, Meaning {
  /** Its place among the formula's tokens. */
  index: number;
  /** Whether it is, or opens, the argument of a command or script. */
  isArgument: boolean;
  /** The width of the spacing commands before it: -1 for `\!`, 1 for `\,`, 2 for `\ `, 6 for `\quad`. */
  space: number;
  /** The index of the bracket that pairs with it, or -1. */
  partner: number;
  /** Whether TeX itself pairs it: braces, `\left` and `\right`, `\begin` and `\end`. */
  strict: boolean;
  /** Whether a new clause starts here, with no separator before it. */
  startsClause: boolean;
  unknown: boolean;
}

export function lexeme(text: string, start: number, end: number, meaning: Meaning): Lexeme {
  return {
    text,
    start,
    end,
    kind: meaning.kind,
    name: meaning.name,
    role: meaning.role,
    level: meaning.level,
    arity: meaning.arity,
    index: 0,
    isArgument: false,
    space: 0,
    partner: -1,
    strict: false,
    startsClause: false,
    unknown: false,
  };
}

const END = lexeme('', 0, 0, { name: '', role: 'end', kind: 'symbol', level: 0, arity: 0 });

/** The lexeme at `index`, or one of role `end` outside `0..end`. */
export function at(lexemes: Lexeme[], index: number, end = lexemes.length): Lexeme {
  return index >= 0 && index < end ? lexemes[index]! : END;
}

export function startsOperand({ role }: Lexeme): boolean {
  switch (role) {
    case 'infix':
    case 'postfix':
    case 'evaluation':
    case 'stop':
    case 'script':
    case 'mark':
    case 'close':
    case 'end':
      return false;
    default:
      return true;
  }
}

export function isSign({ name, role }: Lexeme): boolean {
  return role === 'infix' && (name === '-' || name === '+' || name === '\\pm' || name === '\\mp');
}

export function isVariable({ role, kind }: Lexeme): boolean {
  return role === 'letter' && kind === 'letter';
}

/** The index after the token at `index`, with its arguments or the group that it opens. */
export function skipAtom(lexemes: Lexeme[], index: number, end: number): number {
  for (let wanted = 1; wanted > 0 && index < end; wanted--) {
    const token = lexemes[index]!;
    index = Math.max(index, token.partner) + 1;
    wanted += token.arity;
    if (takesOption(token) && at(lexemes, index, end).text === '[') wanted++;
  }
  return index;
}

/** The index after any scripts and primes at `index`. */
export function skipScripts(lexemes: Lexeme[], index: number, end: number): number {
  while (index < end && (lexemes[index]!.role === 'script' || lexemes[index]!.role === 'mark')) {
    index = skipAtom(lexemes, index, end);
  }
  return index;
}

/** Whether an argument in square brackets may come first, as in `\sqrt[3]`. */
export function takesOption({ name, arity }: Meaning): boolean {
  return arity > 0 && (name === '\\sqrt' || name === '\\cfrac' || name.startsWith('\\x'));
}

export function makeInfix(token: Lexeme, level: number): void {
  token.role = 'infix';
  token.level = level;
}

/** Whether an operand may end with the item that this token starts. */
export function endsOperand({ role }: Lexeme): boolean {
  return !/^(?:infix|function|big|prefix|quantifier|lead|end)$/.test(role);
}
