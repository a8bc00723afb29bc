// Parses prefix operators: functions, big operators, integrals and quantifiers.
import { apply, extendAtom, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import { atDifferential, INTEGRALS, skipD, sumEndsInDifferential } from './differentials.ts';
import {
  continuesProduct,
  parseCommand,
  parseFactor,
  parseGroup,
  parseScripts,
} from './factors.ts';
import { at, isSign, isVariable, Level, skipScripts, startsOperand } from '../lex/lexeme.ts';
import { holdsRelation } from './statements.ts';
import type { Expression } from '../tree.ts';

/** An operator that stands before what it acts on, with what it acts on. */
export function parseApplication(cursor: Cursor): Expression {
  switch (peek(cursor).role) {
    case 'big':
      return parseBig(cursor);
    case 'quantifier':
      return parseQuantifier(cursor);
    case 'prefix':
      return parsePrefix(cursor);
    default:
      return applyFunction(cursor, parseName(cursor));
  }
}

/** The name of a function or big operator, with its scripts. */
function parseName(cursor: Cursor): Expression {
  const token = peek(cursor);
  if (token.name === '{') return parseScripts(cursor, parseGroup(cursor));
  return parseScripts(cursor, token.arity > 0 ? parseCommand(cursor) : takeAtom(cursor));
}

function signedOperandFollows(cursor: Cursor): boolean {
  const operand = peek(cursor, 1);
  return isSign(peek(cursor)) && startsOperand(operand) && operand.role !== 'big';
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
function applyFunction(cursor: Cursor, name: Expression): Expression {
  if (enclosesArgument(cursor)) {
    // Braces are invisible, so \log{x}^2 is \log x^2.
    const isBraced = peek(cursor).name === '{' && peek(cursor, 1).role !== 'open';
    return apply('call', name, isBraced ? parseFactor(cursor) : parseGroup(cursor));
  }
  if (signedOperandFollows(cursor) && peek(cursor, 1).role !== 'function') {
    return apply('call', name, cursor.rules.parseSigned(cursor, Level.factor)!);
  }
  if (!continuesProduct(cursor)) return name;
  const isNamed = (): boolean => /^(?:function|big|text|quantifier)$/.test(peek(cursor).role);
  const isClosed = peek(cursor).role === 'open' || isNamed();
  const takesBrackets = (): boolean =>
    peek(cursor, -1).role === 'number' || peek(cursor, -1).name === '\\pi';
  const factors = [parseArgumentFactor(cursor)];
  while (!isClosed && continuesProduct(cursor) && !isNamed()) {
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

function parsePrefix(cursor: Cursor): Expression {
  const operator = parseName(cursor);
  return continuesProduct(cursor) ? apply('prefix', operator, parseFactor(cursor)) : operator;
}

function parseDifferential(cursor: Cursor): Expression {
  const { role, name, arity } = peek(cursor);
  const isWhole = skipD(cursor, cursor.index) === cursor.index;
  let d: Expression;
  if (role === 'switch') {
    const style = takeAtom(cursor);
    d = apply('prefix', style, takeAtom(cursor));
  } else if (name === '{') d = parseGroup(cursor);
  else d = arity > 0 ? parseCommand(cursor) : takeAtom(cursor);
  if (isWhole) return d;
  d = parseScripts(cursor, d);
  if (!startsOperand(peek(cursor))) return d;
  // The brackets of dx\,(1+x) are a factor of the integrand.
  return apply('differential', d, parseArgumentFactor(cursor));
}

function parseBig(cursor: Cursor): Expression {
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
    body = cursor.rules.parseExpression(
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
function parseQuantifier(cursor: Cursor): Expression {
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
  // The brackets of \exists f(x)>0 are a call, and those of \exists x(x>0) are the body.
  const { name, partner } = peek(cursor, 1);
  const first = parseFactor(
    cursor,
    name === '(' &&
      at(cursor.lexemes, partner + 1, cursor.end).level === Level.relation &&
      !holdsRelation(cursor.lexemes, cursor.index + 1),
  );
  const last = cursor.rules.continueExpression(cursor, first, Level.relation)!;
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
    body = cursor.rules.parseExpression(cursor, Level.relation);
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
