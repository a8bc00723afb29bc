// Parses prefix operators: functions, big operators, integrals and derivatives.
import { apply, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import {
  atDerivative,
  atDifferential,
  atFreeDifferential,
  formEnd,
  INTEGRALS,
  skipD,
  sumEndsInDifferential,
} from './differentials.ts';
import { continuesProduct, parseFactor } from './factors.ts';
import { parseScripts } from './scripts.ts';
import { parseGroup, parseUnit } from './units.ts';
import {
  at,
  isSign,
  isVariable,
  Level,
  setOf,
  skipAtom,
  skipScripts,
  spell,
  startsOperand,
} from '../lex/lexeme.ts';
import { asName, hasLeadingBlank, isBigName, isFunctionName, nameAt } from './names.ts';
import { parseQuantifier } from './quantifiers.ts';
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
      return peek(cursor).arity > 0 && isBigName(nameAt(cursor.lexemes, cursor.index))
        ? parseBig(cursor)
        : applyFunction(cursor, parseName(cursor));
  }
}

/**
 * An operator whose first token does not show it, with what it acts on: `\mathrm{tr}\,A`,
 * `\frac{d}{dx}f`, `\bar\partial f`, `\Delta u` and `dx`. Undefined if none is at the cursor.
 */
export function parseDisguised(cursor: Cursor): Expression | undefined {
  const { role, name, unknown } = peek(cursor);
  if (role === 'letter' || role === 'symbol') {
    if (name === 'd' || unknown)
      return atFreeDifferential(cursor) ? parseDifferential(cursor) : undefined;
    return (name === '\\Delta' || name === '\\square') && actsOnVariable(cursor)
      ? parsePrefix(cursor)
      : undefined;
  }
  if (role !== 'command' && role !== 'text' && !(role === 'open' && name === '{')) return undefined;
  if (atDerivative(cursor)) return parseDerivative(cursor);
  if (name === '\\frac' || name === '\\sqrt') return undefined;
  const word = nameAt(cursor.lexemes, cursor.index);
  if (word && isBigName(word)) return parseBig(cursor);
  if (word)
    return isFunctionName(word) ? applyFunction(cursor, parseName(cursor)) : parseUnit(cursor);
  if (atFreeDifferential(cursor)) return parseDifferential(cursor);
  const inner = peek(cursor, peek(cursor, 1).name === '{' && peek(cursor, 3).name === '}' ? 2 : 1);
  const isAccented = role === 'command' && peek(cursor).arity === 1;
  if (isAccented && (inner.name === '\\partial' || inner.name === '\\nabla'))
    return parsePrefix(cursor);
  return name === '\\mathcal' ? parseInitialled(cursor) : undefined;
}

/** A name whose first letter has a style of its own: `\mathcal{H}\!\mathit{om}`. */
function parseInitialled(cursor: Cursor): Expression | undefined {
  const { lexemes, index, end } = cursor;
  const second = skipAtom(lexemes, index, end);
  const { name, space } = at(lexemes, second, end);
  const rest = /^\\(?:mathit|text|textit)$/.test(name) && space <= 0 ? nameAt(lexemes, second) : '';
  const initial = /^\{?([A-Z]+)\}?$/.exec(rest && spell(lexemes, index + 1, second))?.[1];
  if (!initial || rest !== rest.toLowerCase() || hasLeadingBlank(lexemes, second)) return undefined;
  const spelling = sequence('product', [parseUnit(cursor), parseUnit(cursor)]);
  return asName(initial + rest, spelling, lexemes, [index, cursor.index]);
}

function actsOnVariable({ lexemes, index, end }: Cursor): boolean {
  const operand = at(lexemes, skipScripts(lexemes, index + 1, end), end);
  const isVector = operand.name === '\\mathbf' || operand.name === '\\vec';
  return isVector || (isVariable(operand) && operand.name !== '\\Delta' && operand.name !== 'd');
}

/** `\frac{d}{dx}` takes the factors up to the next derivative, or else the brackets after it. */
function parseDerivative(cursor: Cursor): Expression {
  let operator = parseName(cursor);
  if (peek(cursor).role === 'evaluation')
    operator = apply('postfix', parseScripts(cursor, takeAtom(cursor)), operator);
  const factors: Expression[] = [];
  const isEnclosed = enclosesArgument(cursor) && peek(cursor).name !== '{';
  while (continuesProduct(cursor)) {
    const ends =
      atDerivative(cursor) ||
      atFreeDifferential(cursor) ||
      (isEnclosed && !enclosesArgument(cursor));
    if (ends && factors.length > 0) break;
    factors.push(parseFactor(cursor));
  }
  return factors.length > 0 ? apply('prefix', operator, sequence('product', factors)) : operator;
}

/** The name of a function or big operator, with its scripts. */
function parseName(cursor: Cursor): Expression {
  return parseScripts(cursor, parseUnit(cursor));
}

function baseName(node: Expression | null): string {
  if (node?.type === 'scripted') return baseName(node.base);
  return node?.type === 'symbol' ? node.name : '';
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

const ELEMENTARY = /^\\(?:(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|lg|exp)$/;
/** What starts a factor of its own after `\cos\theta`: a function, a derivative or a vector. */
const AFTER_ANGLE = setOf(String.raw`\partial \nabla \mathbf \vec \hat \sqrt \frac`);

function endsAngle(cursor: Cursor): boolean {
  const [last, token, next] = [peek(cursor, -1), peek(cursor), peek(cursor, 1)];
  if (last.role === 'number' && peek(cursor, -2).role !== 'script') return false;
  if (token.space > 0 || AFTER_ANGLE.has(token.name))
    return last.name !== '\\pi' || token.name === '\\mathbf';
  return token.name === 'e'
    ? next.name === '^'
    : /^[fgh]$/.test(token.name) && /^[(']$/.test(next.name);
}

function atNamed(cursor: Cursor): boolean {
  const { role } = peek(cursor);
  if (role === 'command')
    return atDerivative(cursor) || nameAt(cursor.lexemes, cursor.index) !== '';
  return role === 'function' || role === 'big' || role === 'text' || role === 'quantifier';
}

const ANGLES = setOf(String.raw`x t \theta \pi \phi \varphi \alpha`);
const COUNTS = setOf('j k m n N');

/** Whether the brackets at the cursor hold a whole multiple of an angle, as in `\sin(2n+1)x`. */
function atMultipleAngle({ lexemes, index, end }: Cursor, name: Expression): boolean {
  const { name: bracket, partner } = at(lexemes, index, end);
  if (bracket !== '(' || partner < index) return false;
  const angle = at(lexemes, partner + 1, end);
  if (!ANGLES.has(angle.name) || angle.space > 0 || !/^\\(?:sin|cos|tan)$/.test(baseName(name)))
    return false;
  const inside = lexemes.slice(index + 1, partner);
  const letters = inside.filter(isVariable);
  const isRaised = at(lexemes, partner + 2, end).name === '^';
  return (
    !isRaised &&
    inside.some(isSign) &&
    letters.length > 0 &&
    letters.every(({ name }) => COUNTS.has(name))
  );
}

/** `\sin 2x` takes the factors up to the next function; `\sin(x)y` takes only its brackets. */
function applyFunction(cursor: Cursor, name: Expression): Expression {
  if (atMultipleAngle(cursor, name))
    return apply(
      'call',
      name,
      sequence('product', [parseGroup(cursor), parseFactor(cursor, false)]),
    );
  if (enclosesArgument(cursor)) {
    // Braces are invisible, so \log{x}^2 is \log x^2.
    const isBraced = peek(cursor).name === '{' && peek(cursor, 1).role !== 'open';
    return apply('call', name, isBraced ? parseFactor(cursor) : parseGroup(cursor));
  }
  const isElementary = ELEMENTARY.test(baseName(name));
  if (isElementary && signedOperandFollows(cursor) && peek(cursor, 1).role !== 'function') {
    return apply('call', name, cursor.rules.parseSigned(cursor, Level.factor)!);
  }
  if (!continuesProduct(cursor)) return name;
  const isClosed = peek(cursor).role === 'open' || atNamed(cursor);
  const factors = [parseArgumentFactor(cursor)];
  while (!isClosed && continuesProduct(cursor) && !atNamed(cursor)) {
    const takesBrackets = peek(cursor, -1).role === 'number' || peek(cursor, -1).name === '\\pi';
    if ((peek(cursor).role === 'open' && !takesBrackets) || atDifferential(cursor)) break;
    if (isElementary && endsAngle(cursor)) break;
    factors.push(parseArgumentFactor(cursor));
  }
  const argument = sequence('product', factors);
  if (!continuesStructure(cursor, baseName(name))) return apply('call', name, argument);
  const operators = [parseScripts(cursor, takeAtom(cursor))];
  const right = cursor.rules.parseSigned(cursor, Level.factor);
  const { start } = argument;
  const end = (right ?? operators[0]!).end;
  const operands = [argument, right];
  return apply('call', name, { type: 'chain', start, end, nests: 'left', operators, operands });
}

const OF_STRUCTURES = setOf(String.raw`\dim \codim \depth \length \Spec \Proj \Supp`);
const OF_SPACES = setOf(String.raw`/ \cap \otimes \oplus`);

/** Whether the argument goes on past a sign, as in `\dim V/W` and `\dim U\cap W`. */
function continuesStructure(cursor: Cursor, name: string): boolean {
  const [sign, next] = [peek(cursor), peek(cursor, 1)];
  if (sign.role !== 'infix' || !OF_STRUCTURES.has(name)) return false;
  if (name === '\\dim' ? !OF_SPACES.has(sign.name) : sign.name !== '/') return false;
  return /^(?:[A-Z(]|\\(?:math(?:frak|cal|bb)|ker))$/.test(next.name);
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
  const { role } = peek(cursor);
  const isWhole = skipD(cursor.lexemes, cursor.index, cursor.end) === cursor.index;
  let d: Expression;
  if (role === 'switch') {
    const style = takeAtom(cursor);
    d = apply('prefix', style, takeAtom(cursor));
  } else d = parseUnit(cursor);
  if (isWhole) return d;
  d = parseScripts(cursor, d);
  if (!startsOperand(peek(cursor))) return d;
  // The brackets of dx\,(1+x) are a factor of the integrand.
  return apply('differential', d, parseArgumentFactor(cursor));
}

function parseDifferentials(cursor: Cursor, most: number): Expression[] {
  const differentials: Expression[] = [];
  while (differentials.length < most && atDifferential(cursor))
    differentials.push(parseDifferential(cursor));
  return differentials;
}

/**
 * Whether the limit at `start..end` gives its variables a type, as in `\prod_{x:A}`. That of
 * `\sum_{j:j>i}` is a condition, since it repeats its variable.
 */
function bindsTypes({ lexemes }: Cursor, start: number, end: number): boolean {
  const variables = new Set<string>();
  let index = start;
  for (; index < end && lexemes[index]!.name !== ':'; index++) {
    if (isVariable(lexemes[index]!) && lexemes[index - 1]!.name !== '_')
      variables.add(lexemes[index]!.name);
  }
  const first = at(lexemes, index + 1, end);
  if (first.role === 'end' || first.role === 'text' || /^(?:[[|]|\\\{)$/.test(first.name))
    return false;
  for (; index < end; index++) {
    const { name, role, arity } = lexemes[index]!;
    if (arity === 1 && role === 'command') index = skipAtom(lexemes, index, end) - 1;
    else if (variables.has(name) && lexemes[index + 1]!.role !== 'mark') return false;
  }
  return variables.size > 0;
}

/** An integral over a differential form that ends at `end`. The terms keep their differentials. */
function parseForm(cursor: Cursor, operator: Expression, end: number): Expression {
  const { end: outerEnd, integrals, inForm } = cursor;
  Object.assign(cursor, { end, integrals: 0, inForm: true });
  const body = cursor.rules.parseExpression(cursor, Level.sum);
  Object.assign(cursor, { end: outerEnd, integrals, inForm });
  return body
    ? { type: 'binding', start: operator.start, end: body.end, operator, bound: [], body }
    : operator;
}

function parseBig(cursor: Cursor): Expression {
  const { index } = cursor;
  const first = peek(cursor).name;
  const operator = parseName(cursor);
  const name = baseName(operator) || first;
  const isPlain =
    operator.type === 'symbol' && (operator.spelling ?? /^\\(?:max|min|sup|inf)$/.test(name));
  if (isPlain && enclosesArgument(cursor)) return applyFunction(cursor, operator);
  const form = INTEGRALS.has(name) ? formEnd(cursor) : undefined;
  if (form) return parseForm(cursor, operator, form);
  // A dependent product or sum of types reaches as far to the right as it can.
  const isTyped =
    (name === '\\prod' || name === '\\sum') && bindsTypes(cursor, index + 1, cursor.index);
  const { big, bigIndex, integrals } = cursor;
  const count = INTEGRALS.get(name) ?? 0;
  // Within another integral, a sign takes only its own number of differentials.
  const most = count > 0 && integrals === 0 ? Infinity : count;
  const bound = parseDifferentials(cursor, most);
  const leads = bound.length > 0;
  const awaits = count > 0 && !leads;
  cursor.big = isTyped ? '' : name;
  cursor.bigIndex = index;
  cursor.integrals += Number(awaits);
  let body: Expression | null = null;
  if (continuesProduct(cursor) || (!leads && signedOperandFollows(cursor))) {
    const level = awaits && sumEndsInDifferential(cursor) ? Level.sum : Level.product;
    body = cursor.rules.parseExpression(cursor, isTyped ? Level.link : level);
  }
  cursor.big = big;
  cursor.bigIndex = bigIndex;
  cursor.integrals = integrals;
  if (!leads) bound.push(...parseDifferentials(cursor, most));
  const end = Math.max(body?.end ?? 0, bound.at(-1)?.end ?? 0);
  return end > 0
    ? { type: 'binding', start: operator.start, end, operator, bound, body }
    : operator;
}
