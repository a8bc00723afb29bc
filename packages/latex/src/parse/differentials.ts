// Recognises the `dx` of integrals and forms in its many spellings, and the operator `\frac{d}{dx}`.
import { habitsOf, type Cursor } from './cursor.ts';
import {
  at,
  endsOperand,
  isSign,
  isVariable,
  Level,
  setOf,
  skipAtom,
  skipScripts,
  spell,
  startsOperand,
  type Lexeme,
} from '../lex/lexeme.ts';

const UPRIGHT_D =
  /^(?:\\(?:math(?!bf|bb|cal|frak|scr)\w+|text\w*|operatorname|mbox|rm)|[{}])*d\}*$/;

/** The index after the `d` at `index`, in any of its spellings; `index` if there is none. */
export function skipD(lexemes: Lexeme[], index: number, end = lexemes.length): number {
  const token = at(lexemes, index, end);
  if (token.role === 'letter') return token.name === 'd' ? index + 1 : index;
  if (token.unknown) return /^\\(?:d|dd|rd|ud|dif|diff)$/.test(token.name) ? index + 1 : index;
  const after = token.role === 'switch' ? index + 2 : skipAtom(lexemes, index, end);
  if (after - index < 2 || after - index > 8) return index;
  let last = after - 1;
  while (at(lexemes, last).name === '}') last--;
  return at(lexemes, last).name === 'd' && UPRIGHT_D.test(spell(lexemes, index, after))
    ? after
    : index;
}

/** Whether a `d` and its variable, or both in one pair of braces, stand at `index`. */
export function atDifferential(cursor: Cursor, index = cursor.index): boolean {
  const { lexemes, end } = cursor;
  let after = skipD(lexemes, index, end);
  if (after === index) return isBracedDifferential(cursor, index);
  if (at(lexemes, after, end).name === '^') after = skipAtom(lexemes, after, end);
  const variable = at(lexemes, after, end);
  if (variable.name === '(') {
    // The d of \int d(x,y)\,d\mu is a metric.
    return !startsOperand(at(lexemes, variable.partner + 1, end));
  }
  return (
    startsOperand(variable) &&
    !variable.startsClause &&
    variable.name !== 'd' &&
    variable.role !== 'number' &&
    variable.role !== 'big'
  );
}

const COORDINATES = setOf(
  String.raw`x y z t u v w r s f g A B S V W X \theta \phi \varphi \tau \xi \mu \omega \rho \sigma`,
);

/** Whether a differential stands at the cursor, where no integral sign waits for one. */
export function atFreeDifferential(cursor: Cursor): boolean {
  const { lexemes, index, end } = cursor;
  const after = skipD(lexemes, index, end);
  if (after === index || !atDifferential(cursor)) return false;
  if (cursor.inForm || lexemes[index]!.role !== 'letter') return true;
  // An italic d must not be one of the letters of a word, nor a number like a, b and c.
  const [before, next] = [at(lexemes, index - 1), at(lexemes, after + 1, end)];
  if (!COORDINATES.has(lexemes[after]!.name) || (/^[a-ce-z]$/.test(next.name) && next.space <= 0))
    return false;
  const isGlued = /^[a-eh-o]$/.test(before.name) && lexemes[index]!.space <= 0;
  return !isGlued && !habitsOf(cursor).dIsNumber;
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
  const variable = skipD(lexemes, first.role === 'switch' ? open + 2 : open + 1, partner);
  return (
    at(lexemes, variable - 1).role !== 'switch' &&
    variable > open + 1 &&
    partner === variable + 1 &&
    isVariable(lexemes[variable]!)
  );
}

function endsIntegrand({ role, level, name, startsClause }: Lexeme): boolean {
  return (
    (role === 'infix' && level < Level.sum) ||
    role === 'stop' ||
    startsClause ||
    INTEGRALS.has(name)
  );
}

/** Whether a differential ends the sum that starts at the cursor, as in `\int x+1\,dx`. */
export function sumEndsInDifferential(cursor: Cursor): boolean {
  const { lexemes, end } = cursor;
  for (let index = cursor.index; index < end; index = skipAtom(lexemes, index, end)) {
    if (endsIntegrand(lexemes[index]!)) break;
    if (atDifferential(cursor, index)) return true;
  }
  return false;
}

/**
 * Where the differential form at the cursor ends, as in `\int P\,dx+Q\,dy` and `\int dx\wedge dy`.
 * Undefined if there is none.
 */
export function formEnd(cursor: Cursor): number | undefined {
  const { lexemes, end } = cursor;
  let found: number | undefined;
  let terms = 0;
  let hasWedge = false;
  let hasDifferential = false;
  for (let index = cursor.index; ; index = skipAtom(lexemes, index, end)) {
    const token = at(lexemes, index, end);
    if (INTEGRALS.has(token.name)) return found;
    const isLast = token.role === 'end' || endsIntegrand(token);
    if (isLast || (isSign(token) && index > cursor.index && endsOperand(lexemes[index - 1]!))) {
      if (!hasDifferential) return found;
      if (++terms > 1 || hasWedge) found = index;
      if (isLast) return found;
      hasDifferential = false;
    } else if (token.name === '\\wedge') {
      hasWedge ||= hasDifferential || atDifferential(cursor, index + 1);
    } else hasDifferential ||= atDifferential(cursor, index) && at(lexemes, index + 1).name !== '(';
  }
}

/** The index after the d, ∂, δ or D at `index` and its order; `index` if there is none. */
function skipDerivativeSign(lexemes: Lexeme[], index: number, end: number): number {
  const { name } = at(lexemes, index, end);
  const isSign = name === '\\partial' || name === '\\delta' || name === 'D';
  const after = isSign ? index + 1 : skipD(lexemes, index, end);
  return after > index && at(lexemes, after, end).name === '^'
    ? skipScripts(lexemes, after, end)
    : after;
}

/** Whether `\frac{d}{dx}`, `{d\over dx}` or the like stands at the cursor. */
export function atDerivative(cursor: Cursor): boolean {
  const { lexemes, index, end } = cursor;
  const token = at(lexemes, index, end);
  let below: number;
  let close = token.partner;
  if (token.name === '\\frac') {
    const { name, partner } = at(lexemes, index + 1, end);
    const from = name === '{' ? index + 2 : index + 1;
    const after = skipDerivativeSign(lexemes, from, end);
    if (after === from || (name === '{' && after !== partner)) return false;
    const open = name === '{' ? after + 1 : after;
    if (at(lexemes, open, end).name !== '{') return false;
    [below, close] = [open + 1, lexemes[open]!.partner];
  } else if (token.name === '{') {
    const after = skipDerivativeSign(lexemes, index + 1, close);
    if (after === index + 1 || at(lexemes, after).name !== '\\over') return false;
    below = after + 1;
  } else return false;
  const variable = skipDerivativeSign(lexemes, below, close);
  if (variable === below) return isBracedDifferential(cursor, below);
  return startsOperand(at(lexemes, variable, close));
}

/** How many differentials each integral sign takes from an integral around it. */
export const INTEGRALS = new Map(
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
