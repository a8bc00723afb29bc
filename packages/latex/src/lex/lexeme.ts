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
  | 'tail' // a later letter of a name: the L of GL_n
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
  equivalence: 6, // the `\equiv` between propositions
  implication: 7,
  or: 8,
  and: 9,
  colon: 10,
  clause: 11,
  link: 12, // a colon or arrow that joins relations within one clause: `x=1 \to y=2`
  relation: 13,
  enumeration: 14,
  ratio: 15,
  union: 16,
  intersection: 17,
  sum: 18,
  product: 19,
  quotient: 20, // the slash of `M \otimes R/I`
  factor: 21,
} as const;

export interface Meaning {
  /** One spelling for all synonyms: `\le` for `\leq` and `≤`, `(` for `\left(`. */
  name: string;
  role: Role;
  kind: TokenKind;
  level: number;
  arity: number;
}

/** The meaning of a token that is no infix operator and takes no arguments. */
export function plain(name: string, role: Role, kind: TokenKind): Meaning {
  return { name, role, kind, level: 0, arity: 0 };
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
  /** The later letters of the name that it starts. */
  tail: Lexeme[] | undefined;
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
    tail: undefined,
  };
}

const END = lexeme('', 0, 0, plain('', 'end', 'symbol'));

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

/** A plus or minus, which may stand in braces. */
export function isSign({ name, role, level }: Lexeme): boolean {
  if (role !== 'infix') return false;
  if (name === '{') return level === Level.sum;
  return name === '-' || name === '+' || name === '\\pm' || name === '\\mp';
}

export function isRelation({ role, level }: Lexeme): boolean {
  return role === 'infix' && level === Level.relation;
}

/** Whether a relation, an implication or a quantifier stands directly inside the bracket at `open`. */
export function holdsRelation(lexemes: Lexeme[], open: number): boolean {
  const end = at(lexemes, open).partner;
  for (let index = open + 1; index < end; index = skipAtom(lexemes, index, end)) {
    const { role, level } = lexemes[index]!;
    if (level === Level.relation || level === Level.implication || role === 'quantifier')
      return true;
  }
  return false;
}

/** The text of the tokens at `start..end`. */
export function spell(lexemes: Lexeme[], start: number, end: number): string {
  let text = '';
  for (let index = start; index < end; index++) text += at(lexemes, index).text;
  return text;
}

/** The entries of a list that white space parts. */
export function setOf(entries: string): Set<string> {
  return new Set(entries.trim().split(/\s+/));
}

export function isVariable({ role, kind }: Lexeme): boolean {
  return role === 'letter' && kind === 'letter';
}

/** The index after the token at `index`, with its arguments or the group that it opens. */
export function skipAtom(lexemes: Lexeme[], index: number, end: number): number {
  for (let wanted = 1; wanted > 0 && index < end; wanted--) {
    const token = lexemes[index]!;
    index = Math.max(index, token.partner) + 1;
    if (token.arity === 0) continue;
    wanted += token.arity;
    if (at(lexemes, index, end).text === '[' && takesOption(token)) wanted++;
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
  return arity > 0 && (name === '\\sqrt' || name === '\\cfrac' || isArrow(name));
}

function isArrow(name: string): boolean {
  return name.startsWith('\\x') && name !== '\\xymatrix';
}

export function makeInfix(token: Lexeme, level: number): void {
  token.role = 'infix';
  token.level = level;
}

/** Whether an operand may end with the item that this token starts. */
export function endsOperand({ role }: Lexeme): boolean {
  switch (role) {
    case 'infix':
    case 'function':
    case 'big':
    case 'prefix':
    case 'quantifier':
    case 'lead':
    case 'end':
      return false;
    default:
      return true;
  }
}
