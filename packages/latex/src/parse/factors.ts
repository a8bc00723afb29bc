// Parses products by juxtaposition, and each factor with its scripts and arguments.
import { isCall } from './calls.ts';
import { apply, descend, extendAtom, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import { at, Level, spell, startsOperand, type Lexeme } from '../lex/lexeme.ts';
import { takeNumber } from './numbers.ts';
import { atDifferential, INTEGRALS } from './differentials.ts';
import {
  bracesPrescripts,
  continuesIndices,
  parseScripts,
  precedesBase,
  readPrescripts,
  readScripts,
  scripted,
  startsPrescript,
} from './scripts.ts';
import type { Atom, Expression, Group, Script } from '../tree.ts';
import { parseCommand, parseGroup, parseUnit } from './units.ts';
import { meanings } from '../lex/vocabulary.ts';

/** Whether the next token adds a factor to the product before it. */
export function continuesProduct(cursor: Cursor): boolean {
  const token = peek(cursor);
  if (token.role === 'script') return true;
  return (
    startsOperand(token) && !token.startsClause && !(cursor.integrals > 0 && atDifferential(cursor))
  );
}

/** The start of the subscript of the big operator at `index`: the `i=` of `\sum_{i=1}`. */
function boundAt(lexemes: Lexeme[], index: number): string {
  if (at(lexemes, index + 1).name !== '_') return '';
  return spell(lexemes, index + 2, index + (at(lexemes, index + 2).name === '{' ? 5 : 3));
}

/** In `\sum_i a_i\sum_i b_i` the second sum binds the variable again, so the first has ended. */
function bindsAgain(cursor: Cursor): boolean {
  const { lexemes, index, big, bigIndex } = cursor;
  if (big === '' || peek(cursor).name !== big || INTEGRALS.has(big)) return false;
  const bound = boundAt(lexemes, index);
  const isBinding =
    bound.length < 2 ||
    /^\{?(?:[A-Za-z]|\\[a-z]+?)(?:[=}]|\\to|\\rightarrow|\\in|\\geq?|$)/.test(bound);
  return isBinding && bound === boundAt(lexemes, bigIndex);
}

export function parseProduct(cursor: Cursor): Expression | null {
  const { role } = peek(cursor);
  if (role === 'infix' || role === 'stop' || role === 'end') return null;
  const { depth } = cursor;
  const first = parseFactor(cursor);
  const after = peek(cursor).role;
  if (after === 'infix' || after === 'end') return first;
  let factors = [first];
  for (;;) {
    if (peek(cursor).role === 'evaluation') {
      descend(cursor);
      const bar = parseScripts(cursor, takeAtom(cursor));
      factors = [apply('postfix', bar, sequence('product', factors))];
    } else if (continuesProduct(cursor) && !bindsAgain(cursor)) factors.push(parseFactor(cursor));
    else break;
  }
  cursor.depth = depth;
  return sequence('product', factors);
}

/** An operand with its scripts, arguments in brackets and postfix operators. */
export function parseFactor(cursor: Cursor, calls = true): Expression {
  const { depth } = cursor;
  descend(cursor);
  let factor = parsePrimary(cursor);
  for (;;) {
    const token = peek(cursor);
    if (token.role === 'script' || token.role === 'mark') {
      if (startsPrescript(cursor)) break;
      factor = parseScripts(cursor, factor);
    } else if (token.role === 'postfix') factor = apply('postfix', takePostfix(cursor), factor);
    else if (calls && token.role === 'open' && !token.startsClause && isCall(cursor, factor)) {
      factor = apply('call', factor, parseGroup(cursor));
    } else if (token.name === '{' && takesBraces(cursor, factor)) {
      factor = apply('call', factor, parseGroup(cursor));
    } else if (token.role === 'open' && continuesIndices(cursor, factor)) {
      const carrier = parseGroup(cursor);
      factor = { ...scripted(factor, readScripts(cursor), factor.start), carrier };
    } else break;
    descend(cursor);
  }
  cursor.depth = depth;
  return factor;
}

/** A postfix operator. The double factorial is one, with two tokens. */
function takePostfix(cursor: Cursor): Atom {
  const atom = takeAtom(cursor);
  if (atom.name === '!' && peek(cursor).name === '!' && peek(cursor, 1).name !== '!') {
    if (peek(cursor, -2).name === '!') return atom;
    extendAtom(cursor, atom, 1);
    atom.name = '!!';
  }
  return atom;
}

/** An unknown command is taken to own the braces after it: `\inner{a}{b}`. */
function takesBraces(cursor: Cursor, factor: Expression): boolean {
  const { role, partner, startsClause, space } = peek(cursor);
  if (role !== 'open' || startsClause || space > 0 || partner === cursor.index + 1) return false;
  let callee = factor;
  while (
    callee.type === 'call' &&
    callee.operand.type === 'group' &&
    callee.operand.brackets[0] === '{'
  )
    callee = callee.operator;
  if (callee.type !== 'symbol' || callee.spelling) return false;
  return callee.name.startsWith('\\') && !meanings.has(callee.name);
}

function parsePrimary(cursor: Cursor): Expression {
  const token = peek(cursor);
  if (token.role === 'number') return takeNumber(cursor);
  if (token.role === 'letter' && token.name !== 'd' && token.name !== '\\Delta')
    return takeAtom(cursor);
  const disguised = cursor.rules.parseDisguised(cursor);
  if (disguised) return disguised;
  switch (token.role) {
    case 'open':
      if (token.name !== '{') return parseGroup(cursor);
      if (token.partner === cursor.index + 1 && precedesBase(cursor, cursor.index + 2, true))
        return parsePrescripts(cursor, parseGroup(cursor));
      return bracesPrescripts(cursor) ? parseBracedPrescripts(cursor) : parseGroup(cursor);
    case 'command':
    case 'text':
      return parseCommand(cursor);
    case 'switch':
      return parseSwitch(cursor);
    case 'function':
    case 'big':
    case 'quantifier':
    case 'prefix':
      return cursor.rules.parseApplication(cursor);
    case 'lead': {
      const words = parseUnit(cursor);
      const statement = cursor.rules.parseExpression(cursor, Level.or);
      return statement ? apply('prefix', words, statement) : words;
    }

    case 'script':
      if (precedesBase(cursor, cursor.index)) return parsePrescripts(cursor);
      return scripted(null, readScripts(cursor), token.start);
    default: {
      if (token.role === 'mark' && precedesBase(cursor, cursor.index))
        return parsePrescripts(cursor);
      if (token.kind === 'command' && token.name === '\\ar') return parseArrow(cursor);
      const atom = takeAtom(cursor);
      while (
        atom.name === '\\cdot' &&
        peek(cursor).name === '\\cdot' &&
        peek(cursor).role === 'symbol'
      ) {
        extendAtom(cursor, atom, 1);
      }
      if (atom.name === '\\cdot' && atom.rest) atom.name = '\\ldots';
      return atom;
    }
  }
}

/** An arrow of a diagram with its direction. Its labels are its scripts. */
function parseArrow(cursor: Cursor): Expression {
  const arrow = takeAtom(cursor);
  const { name, role } = peek(cursor);
  if (name !== '[' || role !== 'open') return arrow;
  const direction = parseGroup(cursor);
  return { ...arrow, type: 'command', end: direction.end, args: [direction] };
}

/** `{\rm ab}` sets all of its braces in a style; without braces, `\rm` is taken to mean one factor. */
function parseSwitch(cursor: Cursor): Expression {
  const isFirst = peek(cursor, -1).name === '{';
  const style = takeAtom(cursor);
  const hasOperand = startsOperand(peek(cursor));
  const operand = isFirst
    ? cursor.rules.parseExpression(cursor, Level.builder)
    : hasOperand && parseFactor(cursor, false);
  if (!operand) return style;
  const { start, name, token } = style;
  return { type: 'command', start, end: operand.end, name, token, args: [operand] };
}

function parseBracedPrescripts(cursor: Cursor): Expression {
  const opener = cursor.lexemes[cursor.index++]!;
  const scripts = readPrescripts(cursor);
  const closer = cursor.lexemes[cursor.index++]!;
  const { start, index: open } = opener;
  const carrier: Group = {
    type: 'group',
    start,
    end: closer.end,
    brackets: ['{', '}'],
    open,
    close: closer.index,
    body: null,
  };
  return withPrescripts(cursor, scripts, start, carrier);
}

function parsePrescripts(cursor: Cursor, carrier?: Group): Expression {
  const { start } = carrier ?? peek(cursor);
  return withPrescripts(cursor, readPrescripts(cursor), start, carrier);
}

function withPrescripts(
  cursor: Cursor,
  scripts: Script[],
  start: number,
  carrier?: Group,
): Expression {
  if (!startsOperand(peek(cursor))) {
    return {
      type: 'scripted',
      start,
      end: scripts.at(-1)!.value.end,
      base: carrier ?? null,
      scripts,
    };
  }
  descend(cursor);
  const base = peek(cursor).role === 'open' ? parseUnit(cursor) : parsePrimary(cursor);
  cursor.depth--;
  return { type: 'scripted', start, end: base.end, base, scripts, carrier };
}
