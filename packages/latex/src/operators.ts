import { apply, extendAtom, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import { continueExpression, parseExpression, parseSigned } from './expressions.ts';
import {
  continuesProduct,
  parseCommand,
  parseFactor,
  parseGroup,
  parseScripts,
} from './factors.ts';
import { at, isSign, isVariable, Level, skipAtom, skipScripts, startsOperand } from './lexeme.ts';
import type { Expression } from './tree.ts';

/** The name of a function or big operator, with its scripts. */
function parseName(cursor: Cursor): Expression {
  const token = peek(cursor);
  if (token.name === '{') return parseScripts(cursor, parseGroup(cursor));
  return parseScripts(cursor, token.arity > 0 ? parseCommand(cursor) : takeAtom(cursor));
}

function signedOperandFollows(cursor: Cursor): boolean {
  return isSign(peek(cursor)) && startsOperand(peek(cursor, 1));
}

function enclosesArgument(cursor: Cursor): boolean {
  const { role, name, startsClause } = peek(cursor);
  return (
    role === 'open' &&
    !startsClause &&
    (name === '(' || name === '[' || name === '{' || name === '\\{')
  );
}

/** `\sin 2x` takes the factors up to the next function; `\sin(x)y` takes only its brackets. */
export function parseFunction(cursor: Cursor): Expression {
  const name = parseName(cursor);
  return applyFunction(cursor, name);
}

function applyFunction(cursor: Cursor, name: Expression): Expression {
  if (enclosesArgument(cursor)) {
    // Braces are invisible, so \log{x}^2 is \log x^2.
    const isBraced = peek(cursor).name === '{' && peek(cursor, 1).role !== 'open';
    return apply('call', name, isBraced ? parseFactor(cursor) : parseGroup(cursor));
  }
  if (signedOperandFollows(cursor) && peek(cursor, 1).role !== 'function') {
    return apply('call', name, parseSigned(cursor, Level.factor)!);
  }
  if (!continuesProduct(cursor)) return name;
  const isNamed = (): boolean => /^(?:function|big|text|quantifier)$/.test(peek(cursor).role);
  const isClosed = peek(cursor).role === 'open' || isNamed();
  const takesBrackets = (): boolean =>
    peek(cursor, -1).role === 'number' || peek(cursor, -1).name === '\\pi';
  const factors = [parseArgumentFactor(cursor)];
  while (!isClosed && continuesProduct(cursor) && !isNamed() && peek(cursor).space < 1) {
    if ((peek(cursor).role === 'open' && !takesBrackets()) || atDifferential(cursor)) break;
    factors.push(parseArgumentFactor(cursor));
  }
  return apply('call', name, sequence('product', factors));
}

/** In `\cos x(\sin x)` the `x` is no function. */
function parseArgumentFactor(cursor: Cursor): Expression {
  return parseFactor(
    cursor,
    !/^(?:x|\\theta)$/.test(peek(cursor).name) || peek(cursor, 3).name === ')',
  );
}

export function parsePrefix(cursor: Cursor): Expression {
  const operator = parseName(cursor);
  return continuesProduct(cursor) ? apply('prefix', operator, parseFactor(cursor)) : operator;
}

const UPRIGHT_D = /^(?:\\(?:math\w+|text\w*|operatorname|mbox|rm)|[{}])*d\}*$/;

/** The index after the `d` at `index`, in any of its spellings; `index` if there is none. */
function skipD({ lexemes, end }: Cursor, index: number): number {
  const token = at(lexemes, index, end);
  if (token.role === 'letter') return token.name === 'd' ? index + 1 : index;
  if (token.unknown) return /^\\(?:d|dd|rd|ud|dif|diff)$/.test(token.name) ? index + 1 : index;
  const after = token.role === 'switch' ? index + 2 : skipAtom(lexemes, index, end);
  if (after - index < 2 || after - index > 8) return index;
  const spelling = lexemes.slice(index, after).map(({ text }) => text);
  return UPRIGHT_D.test(spelling.join('')) ? after : index;
}

/** Whether a `d` and its variable, or both in one pair of braces, stand at `index`. */
export function atDifferential(cursor: Cursor, index = cursor.index): boolean {
  const { lexemes, end } = cursor;
  let after = skipD(cursor, index);
  if (after === index) return isBracedDifferential(cursor, index);
  if (at(lexemes, after, end).name === '^') after = skipAtom(lexemes, after, end);
  const variable = at(lexemes, after, end);
  if (variable.name === '(') {
    // The d of \int d(x,y)\,d\mu is a metric.
    return !startsOperand(at(lexemes, variable.partner + 1, end));
  }
  return (
    startsOperand(variable) &&
    variable.name !== 'd' &&
    variable.role !== 'number' &&
    variable.role !== 'big'
  );
}

/** `\mathrm{dx}`, `\text{dx}` or `{dx}`. */
function isBracedDifferential({ lexemes, end }: Cursor, index: number): boolean {
  const token = at(lexemes, index, end);
  const open =
    token.arity === 1 && /^\\(?:math|text|operatorname)/.test(token.name) ? index + 1 : index;
  const { name, partner } = at(lexemes, open, end);
  if (name !== '{') return false;
  const first = lexemes[open + 1]!;
  if (first.role === 'word') return partner === open + 2 && /^d[a-z]$/.test(first.name);
  return partner === open + 3 && first.name === 'd' && isVariable(lexemes[open + 2]!);
}

function parseDifferential(cursor: Cursor): Expression {
  const { role, name, arity } = peek(cursor);
  const isWhole = skipD(cursor, cursor.index) === cursor.index;
  let d: Expression;
  if (role === 'switch') {
    const style = takeAtom(cursor);
    d = apply('prefix', style, takeAtom(cursor));
  } else
    d = name === '{' ? parseGroup(cursor) : arity > 0 ? parseCommand(cursor) : takeAtom(cursor);
  if (isWhole) return d;
  d = parseScripts(cursor, d);
  if (!startsOperand(peek(cursor))) return d;
  // The brackets of dx\,(1+x) are a factor of the integrand.
  return apply('differential', d, parseFactor(cursor, peek(cursor, 1).space < 1));
}

/** Whether a differential ends the sum that starts at the cursor, as in `\int x+1\,dx`. */
function sumEndsInDifferential(cursor: Cursor): boolean {
  const { lexemes, end } = cursor;
  for (let index = cursor.index; index < end; index = skipAtom(lexemes, index, end)) {
    const { role, level, name, startsClause } = lexemes[index]!;
    if ((role === 'infix' && level < Level.sum) || startsClause || INTEGRALS.has(name)) break;
    if (atDifferential(cursor, index)) return true;
  }
  return false;
}

/** How many differentials each integral sign takes from an integral around it. */
const INTEGRALS = new Map(
  Object.entries({
    int: 1,
    oint: 1,
    fint: 1,
    iint: 2,
    oiint: 2,
    iiint: 3,
    iiiint: 4,
    idotsint: 9,
  }).map(([name, count]) => [`\\${name}`, count]),
);

export function parseBig(cursor: Cursor): Expression {
  const { name } = peek(cursor);
  const operator = parseName(cursor);
  const isExtremum = /^\\(?:max|min|sup|inf)$/.test(name);
  if (isExtremum && operator.type === 'symbol' && enclosesArgument(cursor))
    return applyFunction(cursor, operator);
  const { big, integrals } = cursor;
  const count = INTEGRALS.get(name) ?? 0;
  const bound: Expression[] = [];
  const readDifferentials = (): void => {
    while (count > 0 && (integrals === 0 || bound.length < count) && atDifferential(cursor)) {
      bound.push(parseDifferential(cursor));
    }
  };
  readDifferentials();
  const leads = bound.length > 0;
  const awaits = count > 0 && !leads;
  cursor.big = name;
  cursor.integrals += Number(awaits);
  let body: Expression | null = null;
  if (continuesProduct(cursor) || (!leads && signedOperandFollows(cursor))) {
    body = parseExpression(
      cursor,
      awaits && sumEndsInDifferential(cursor) ? Level.sum : Level.product,
    );
  }
  cursor.big = big;
  cursor.integrals = integrals;
  if (!leads) readDifferentials();
  const end = Math.max(body?.end ?? 0, bound.at(-1)?.end ?? 0);
  return end > 0
    ? { type: 'binding', start: operator.start, end, operator, bound, body }
    : operator;
}

/** How many variables stand before the last one in `\forall x,y,z\in A`. */
function leadingVariables({ lexemes, index, end }: Cursor): number {
  const seen = new Set<string>();
  for (let count = 0; count < 26; count++) {
    const { name } = at(lexemes, index, end);
    const after = skipScripts(lexemes, index + 1, end);
    const spelling = lexemes
      .slice(index, after)
      .map(({ text }) => text)
      .join('');
    if ((!isVariable(at(lexemes, index, end)) && name !== '\\ldots') || seen.has(spelling)) break;
    seen.add(spelling);
    const next = at(lexemes, after, end);
    if (next.name !== ',' || next.role !== 'infix') {
      const endsList = next.role === 'quantifier' || next.role === 'end' || next.role === 'stop';
      return endsList || /^(?:[:>]|\\(?:in|ge|subset|subseteq))$/.test(next.name) ? count : 0;
    }
    index = after + 1;
  }
  return 0;
}

/** A quantifier heads its variables with their range, and a statement that follows directly. */
export function parseQuantifier(cursor: Cursor): Expression {
  const sign = takeAtom(cursor);
  if (peek(cursor).name === '!' || sign.name === '\\not') {
    sign.name =
      sign.name === '\\not' && peek(cursor).name === '\\exists'
        ? '\\nexists'
        : sign.name + peek(cursor).name;
    extendAtom(cursor, sign, 1);
  }
  const operator = parseScripts(cursor, sign);
  if (!startsOperand(peek(cursor))) return operator;
  const operators: Expression[] = [];
  const operands: Expression[] = [];
  for (let count = leadingVariables(cursor); count > 0; count--) {
    operands.push(parseFactor(cursor, false));
    operators.push(takeAtom(cursor));
  }
  const first = parseFactor(cursor, false);
  const last = continueExpression(cursor, first, Level.relation)!;
  operands.push(last);
  const variables: Expression =
    operators.length === 0
      ? last
      : {
          type: 'chain',
          start: operands[0]!.start,
          end: last.end,
          nests: 'right',
          operators,
          operands,
        };
  let body: Expression | null = null;
  if (startsOperand(peek(cursor))) {
    peek(cursor).startsClause = false;
    body = parseExpression(cursor, Level.relation);
  }
  return {
    type: 'binding',
    start: operator.start,
    end: (body ?? last).end,
    operator,
    bound: [variables],
    body,
  };
}
