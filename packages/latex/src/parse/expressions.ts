// Parses infix operators by precedence climbing.
import { readContext } from './roles/context.ts';
import { apply, descend, extendAtom, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import { LatexError } from '../errors.ts';
import { parseProduct } from './factors.ts';
import { parseScripts, startsIndexedName } from './scripts.ts';
import { parseCommand, parseGroup } from './units.ts';
import { at, isSign, Level, setOf, startsOperand, type Lexeme } from '../lex/lexeme.ts';
import { parseApplication, parseDisguised } from './operators.ts';
import type { Atom, Expression } from '../tree.ts';

const rules = {
  parseRange,
  parseExpression,
  continueExpression,
  parseSigned,
  parseApplication,
  parseDisguised,
};

/** The tree of tokens whose brackets are paired. Null if there are none. */
export function parseLexemes(lexemes: Lexeme[]): Expression | null {
  const cursor: Cursor = {
    rules,
    lexemes,
    index: 0,
    end: lexemes.length,
    depth: 0,
    integrals: 0,
    big: '',
    bigIndex: -1,
    inForm: false,
    habits: undefined,
  };
  return parseRange(cursor, 0, lexemes.length);
}

/** Reads all of `start..end`, which is the formula or the inside of a pair of brackets. */
function parseRange(cursor: Cursor, start: number, end: number): Expression | null {
  cursor.index = start;
  // Most groups are one letter or number.
  const { role } = at(cursor.lexemes, start);
  if (end === start + 1 && (role === 'letter' || role === 'number')) return takeAtom(cursor);
  const { end: outerEnd, integrals, big, inForm } = cursor;
  if (end - start > 1 || role === 'bar') readContext(cursor.lexemes, start, end);
  cursor.end = end;
  cursor.integrals = 0;
  cursor.big = '';
  cursor.inForm = false;
  const body = parseExpression(cursor, Level.row);
  if (cursor.index < end) throw missingOperand(cursor);
  cursor.end = outerEnd;
  cursor.integrals = integrals;
  cursor.big = big;
  cursor.inForm = inForm;
  return body;
}

function missingOperand(cursor: Cursor): LatexError {
  const { text, start } = peek(cursor);
  return new LatexError('missing-operand', start, `${text} has nothing to act on; add an operand`);
}

/** Reads operators of `minimum` level or tighter. Null if there is nothing to read. */
function parseExpression(cursor: Cursor, minimum: number): Expression | null {
  return continueExpression(cursor, parseSigned(cursor, minimum), minimum);
}

function continueExpression(
  cursor: Cursor,
  left: Expression | null,
  minimum: number,
): Expression | null {
  const { depth } = cursor;
  for (;;) {
    const token = peek(cursor);
    if (token.role === 'stop') {
      if (minimum > Level.over) break;
      const stops: Expression[] = left ? [left] : [];
      while (peek(cursor).role === 'stop') stops.push(takeAtom(cursor));
      left = sequence('clauses', stops);
    } else if (left && (token.startsClause || startsOperand(token))) {
      if (minimum > Level.clause) break;
      left = parseClauses(cursor, left);
    } else if (token.role === 'infix' && token.level >= minimum && !partsBigOperators(cursor)) {
      left = parseChain(cursor, left, token.level);
    } else break;
    descend(cursor);
  }
  cursor.depth = depth;
  return left;
}

/** In `\lim f \cdot \lim g` the first limit ends at the dot. */
function partsBigOperators(cursor: Cursor): boolean {
  return cursor.big !== '' && peek(cursor, 1).name === cursor.big;
}

function parseClauses(cursor: Cursor, first: Expression): Expression {
  const clauses = [first];
  while (peek(cursor).startsClause || startsOperand(peek(cursor))) {
    peek(cursor).startsClause = false;
    const { index } = cursor;
    const clause = parseExpression(cursor, Level.link);
    if (!clause || cursor.index === index) throw missingOperand(cursor);
    clauses.push(clause);
  }
  return sequence('clauses', clauses);
}

function parseChain(cursor: Cursor, first: Expression | null, level: number): Expression {
  const operators: Expression[] = [];
  const operands = [first];
  let last: Expression;
  do {
    const operator = parseOperator(cursor);
    const next = peek(cursor);
    if (
      level >= Level.union &&
      next.role === 'infix' &&
      next.level > level &&
      !isUnary(next, level + 1)
    ) {
      if (startsOperand(peek(cursor, 1))) throw missingOperand(cursor);
    }
    const operand = parseExpression(cursor, level + 1);
    operators.push(operator);
    operands.push(operand);
    last = operand ?? operator;
  } while (
    peek(cursor).level === level &&
    !peek(cursor).startsClause &&
    !partsBigOperators(cursor)
  );
  if (!first && operators.length === 1 && !operands[1]) return last;
  const { start } = first ?? operators[0]!;
  const nests = level > Level.ratio ? 'left' : 'right';
  return { type: 'chain', start, end: last.end, nests, operators, operands };
}

/** Operators that people spell with several tokens, and their usual names. */
const LIGATURES = new Map(
  Object.entries({
    ':=': '\\coloneqq',
    '::=': '\\Coloneqq',
    ':\\equiv': ':\\equiv',
    '=:': '\\eqqcolon',
    '==': '=',
    '<=': '\\le',
    '>=': '\\ge',
    '<<': '\\ll',
    '>>': '\\gg',
    '=>': '\\implies',
    '<=>': '\\iff',
    '->': '\\to',
    '<->': '\\leftrightarrow',
    '+/-': '\\pm',
    '||': '\\parallel',
    '//': '//',
    '**': '**',
    '\\subset\\subset': '\\Subset',
    '\\perp\\perp': '\\perp\\perp',
    '\\uparrow\\uparrow': '↑↑',
    '\\uparrow\\uparrow\\uparrow': '↑↑↑',
    '\\not=': '\\ne',
    '\\not\\in': '\\notin',
    '\\not|': '\\nmid',
    '\\not\\mid': '\\nmid',
  }),
);

const OVER_A_BASE = setOf(String.raw`\times \oplus \amalg \sqcup \cup \sim \cong \simeq \to`);

/** An infix operator with its arguments and scripts: `+`, `\not\in`, `\otimes_R`, `\overset?=`. */
function parseOperator(cursor: Cursor): Expression {
  const token = peek(cursor);
  let operator: Expression;
  if (token.arity > 0) operator = parseCommand(cursor);
  else if (token.name === '{') operator = parseGroup(cursor);
  else if (token.name === '\\not' && (peek(cursor, 1).name === '{' || peek(cursor, 1).arity > 0)) {
    const not = takeAtom(cursor);
    operator = apply('prefix', not, parseOperator(cursor));
  } else operator = takeLigature(cursor);
  if (peek(cursor).kind !== 'script') return operator;
  // After a separator, a script belongs to what follows.
  const takesScripts =
    token.kind === 'relation' || (token.level > Level.colon && token.kind !== 'separator');
  // The script of \otimes_A F_i is the ring, and that of +_2F_1 belongs to the F.
  const isOver =
    OVER_A_BASE.has(token.name) && peek(cursor).name === '_' && peek(cursor, 1).role !== 'number';
  const isPrescript =
    !isOver && token.name !== '\\otimes' && startsIndexedName(cursor, cursor.index);
  return takesScripts && !isPrescript ? parseScripts(cursor, operator) : operator;
}

function takeLigature(cursor: Cursor): Atom {
  const atom = takeAtom(cursor);
  const next = peek(cursor);
  if (next.role !== 'infix') return atom;
  const two = atom.name + next.name;
  const three =
    peek(cursor, 1).role === 'infix' ? LIGATURES.get(two + peek(cursor, 1).name) : undefined;
  const name = three ?? LIGATURES.get(two) ?? (atom.name === '\\not' ? two : undefined);
  if (!name) return atom;
  extendAtom(cursor, atom, three ? 2 : 1);
  if (two === ':=' || two === ':\\equiv') [atom.token, atom.rest] = [next.index, [atom.token]];
  atom.name = name;
  return atom;
}

/** Infix operators that may also stand before their only operand. */
function isUnary(token: Lexeme, minimum: number): boolean {
  if (isSign(token) || token.name === '\\mod' || token.name === '\\bmod') return true;
  return minimum > Level.union && /^(?:\*|\\star|\\wedge|\\frown)$/.test(token.name);
}

/** A product, or a sign or `\mod` with the term that follows it. */
function parseSigned(cursor: Cursor, minimum: number): Expression | null {
  const token = peek(cursor);
  if (token.role !== 'infix') return parseProduct(cursor);
  if (!isUnary(token, minimum)) {
    // The dot of f\circ\cdot or 1+\cdot stands for an argument.
    const isPlaceholder =
      token.level === Level.product && minimum > Level.sum && !startsOperand(peek(cursor, 1));
    return isPlaceholder && !isSign(peek(cursor, 1)) ? parseOperator(cursor) : null;
  }
  descend(cursor);
  const sign = parseOperator(cursor);
  const next = peek(cursor);
  const reach = token.name.endsWith('mod') ? Level.sum : Level.product;
  const operand =
    startsOperand(next) || isSign(next) || next.role === 'script'
      ? parseExpression(cursor, Math.max(minimum, reach))
      : null;
  cursor.depth--;
  return operand ? apply('prefix', sign, operand) : sign;
}
