// Recognises an integral's `dx` in its many spellings.
import type { Cursor } from './cursor.ts';
import { at, isVariable, Level, skipAtom, startsOperand } from '../lex/lexeme.ts';

const UPRIGHT_D = /^(?:\\(?:math\w+|text\w*|operatorname|mbox|rm)|[{}])*d\}*$/;

/** The index after the `d` at `index`, in any of its spellings; `index` if there is none. */
export function skipD({ lexemes, end }: Cursor, index: number): number {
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

/** Whether a differential ends the sum that starts at the cursor, as in `\int x+1\,dx`. */
export function sumEndsInDifferential(cursor: Cursor): boolean {
  const { lexemes, end } = cursor;
  for (let index = cursor.index; index < end; index = skipAtom(lexemes, index, end)) {
    const { role, level, name, startsClause } = lexemes[index]!;
    if ((role === 'infix' && level < Level.sum) || startsClause || INTEGRALS.has(name)) break;
    if (atDifferential(cursor, index)) return true;
  }
  return false;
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
