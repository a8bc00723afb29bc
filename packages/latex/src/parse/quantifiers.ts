// Parses quantifiers and λ, with their variables and bodies.
import { extendAtom, peek, takeAtom, type Cursor } from './cursor.ts';
import { parseFactor } from './factors.ts';
import { parseScripts } from './scripts.ts';
import { parseUnit } from './units.ts';
import { isListed } from './roles/items.ts';
import {
  at,
  holdsRelation,
  isRelation,
  Level,
  skipAtom,
  skipScripts,
  spell,
  startsOperand,
  type Lexeme,
} from '../lex/lexeme.ts';
import { isWedge, startsPredicate } from './roles/logic.ts';
import type { Expression } from '../tree.ts';

/** How many variables stand before the last one in `\forall x,y,z\in A`. */
function leadingVariables({ lexemes, index, end }: Cursor): number {
  const seen = new Set<string>();
  for (let count = 0; count < 26; count++) {
    const after = skipScripts(lexemes, skipAtom(lexemes, index, end), end);
    const spelling = spell(lexemes, index, after);
    // The a_n of \forall n, a_n>0 is no new variable.
    const isUsed = lexemes.slice(index + 1, after).some(({ name }) => seen.has(name));
    if (!isListed(at(lexemes, index, end)) || seen.has(spelling) || isUsed) return count - 1;
    seen.add(spelling);
    const next = at(lexemes, after, end);
    if (next.name !== ',' || next.role !== 'infix') {
      if (isRelation(next))
        return next.name === '=' && !listsValues(lexemes, after, end) ? count - 1 : count;
      const isBody =
        next.space > 0 ||
        next.role === 'text' ||
        (next.name === '(' && holdsRelation(lexemes, after));
      const isBreak = next.role === 'infix' ? next.level <= Level.link : !startsOperand(next);
      return isBody || isBreak || next.role === 'quantifier' ? count : count - 1;
    }
    index = after + 1;
  }
  return 0;
}

function listsValues(lexemes: Lexeme[], relation: number, end: number): boolean {
  return at(lexemes, skipAtom(lexemes, relation + 1, end), end).level === Level.enumeration;
}

/** Whether the dot of `\forall x:A.\,P` comes within a few items. */
function dotFollows({ lexemes, index, end }: Cursor): boolean {
  for (let count = 0; count < 8; count++, index = skipAtom(lexemes, index, end)) {
    const { name, role, level } = at(lexemes, index, end);
    if (role === 'quantifier' || isRelation(at(lexemes, index, end))) break;
    if (level === Level.list) return name === '.';
  }
  return false;
}

function parseSign(cursor: Cursor): Expression {
  if (peek(cursor).name === '{') return parseUnit(cursor);
  const sign = takeAtom(cursor);
  if (peek(cursor).name === '!' || sign.name === '\\not') {
    sign.name =
      sign.name === '\\not' && peek(cursor).name === '\\exists'
        ? '\\nexists'
        : sign.name + peek(cursor).name;
    extendAtom(cursor, sign, 1);
  }
  return parseScripts(cursor, sign);
}

/** The statement after a quantifier. In `\forall x\,P(x)\to Q` it ends at the connective. */
function parseScope(cursor: Cursor): Expression | null {
  const { name, role } = peek(cursor);
  const isProposition =
    role === 'quantifier' ||
    /^(?:[([]|\\neg)$/.test(name) ||
    startsPredicate(cursor.lexemes, cursor.index);
  const first = cursor.rules.parseSigned(cursor, Level.link);
  const next = peek(cursor);
  const isConnective = isWedge(next) || next.name === '\\to' || next.name === '\\leftrightarrow';
  if (isProposition && isConnective) return first;
  return cursor.rules.continueExpression(cursor, first, Level.link);
}

/** A quantifier heads its variables with their range, and a statement that follows directly. */
export function parseQuantifier(cursor: Cursor): Expression {
  const isLambda = peek(cursor).name === '\\lambda' || peek(cursor).name === '{';
  const operator = parseSign(cursor);
  if (!startsOperand(peek(cursor))) return operator;
  const operators: Expression[] = [];
  const operands: Expression[] = [];
  for (let count = leadingVariables(cursor); count > 0; count--) {
    operands.push(parseFactor(cursor, false));
    operators.push(takeAtom(cursor));
  }
  // The brackets of \exists f(x)>0 are a call, and those of \exists x(x>0) are the body.
  const { name, partner } = peek(cursor, 1);
  const isCall =
    name === '(' &&
    at(cursor.lexemes, partner + 1, cursor.end).level === Level.relation &&
    !holdsRelation(cursor.lexemes, cursor.index + 1);
  const first = isLambda
    ? cursor.rules.parseSigned(cursor, Level.factor)
    : parseFactor(cursor, isCall);
  const isTyped = peek(cursor).name === ':' && dotFollows(cursor);
  const { start } = operands[0] ?? operator;
  const listed: Expression | null =
    operators.length > 0 && first
      ? {
          type: 'chain',
          start,
          end: first.end,
          nests: 'right',
          operators,
          operands: [...operands, first],
        }
      : first;
  const variables = cursor.rules.continueExpression(
    cursor,
    listed,
    isTyped ? Level.colon : Level.relation,
  )!;
  let body: Expression | null = null;
  const hasDot = peek(cursor).name === '.' && peek(cursor).level === Level.list;
  const dot = hasDot ? takeAtom(cursor) : undefined;
  if (dot || startsOperand(peek(cursor))) {
    if (peek(cursor).startsClause) peek(cursor).startsClause = false;
    // After a dot the body reaches as far to the right as it can.
    if (dot) body = cursor.rules.parseExpression(cursor, isLambda ? Level.link : Level.implication);
    else body = parseScope(cursor);
  }
  return {
    type: 'binding',
    start: operator.start,
    end: (body ?? dot ?? variables).end,
    operator,
    bound: [variables],
    ...(dot && { dot }),
    body,
  };
}
