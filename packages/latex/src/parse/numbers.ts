// Parses numbers that span several tokens.
import { extendAtom, peek, takeAtom, type Cursor } from './cursor.ts';
import type { Lexeme } from '../lex/lexeme.ts';
import type { Atom } from '../tree.ts';

/** Accents that mark the repeating digits of `0.\overline{3}`. */
const REPEATING = /^\\(?:overline|bar|dot)$/;

function isTriple({ role, text }: Lexeme): boolean {
  return role === 'number' && /^\d{3}(?:\.\d+)?$/.test(text);
}

/** Whether the commas after the number just taken group its digits, as in `12,500`. */
function groupsThousands(cursor: Cursor, first: string): boolean {
  if (first.length > 3 || first.includes('.') || first.startsWith('0')) return false;
  const before = peek(cursor, -2);
  // After a number and a comma this is an item of a list: digit groups would have been taken with that number.
  if (
    before.name === ',' &&
    peek(cursor, -3).role === 'number' &&
    !peek(cursor, 1).text.startsWith('0')
  )
    return false;
  let sure = before.name === '\\$';
  let ahead = 0;
  for (
    ;
    ahead < 40 && peek(cursor, ahead).name === ',' && isTriple(peek(cursor, ahead + 1));
    ahead += 2
  ) {
    sure ||= peek(cursor, ahead + 1).text.startsWith('0') || peek(cursor, ahead + 1).space < 0;
  }
  const closer = cursor.lexemes[cursor.end];
  const inList =
    before.name === ',' ||
    (peek(cursor, ahead).name === ',' && peek(cursor, ahead).role === 'infix');
  const inBrackets = closer !== undefined && closer.name !== '}' && closer.kind !== 'environment';
  const isIndex = before.name === '{' && peek(cursor, -3).name === '_';
  return ahead > 0 && (sure || (first.length < 3 && !inList && !inBrackets && !isIndex));
}

/** A number with any groups of digits that continue it: `1{,}000`, `10,\!000`, `1\,000`. */
export function takeNumber(cursor: Cursor): Atom {
  const atom = takeAtom(cursor);
  const commas = peek(cursor).name === ',' && groupsThousands(cursor, atom.name);
  for (;;) {
    const next = peek(cursor);
    let count = 0;
    if (next.role === 'number') count = Number(isTriple(next) && !next.startsClause);
    else if (next.name === ',') {
      const group = peek(cursor, 1);
      count = isTriple(group) && (commas || group.space < 0) ? 2 : 0;
    } else if (next.name === '{' && /^[,.]$/.test(peek(cursor, 1).name)) {
      count = peek(cursor, 2).name === '}' && peek(cursor, 3).role === 'number' ? 4 : 0;
    }
    if (count === 0) {
      if (next.name === '.' && REPEATING.test(peek(cursor, 1).name)) {
        atom.name += '.';
        extendAtom(cursor, atom, 1);
      }
      return atom;
    }
    const digits = peek(cursor, count - 1);
    const isDecimal =
      count === 4 && (peek(cursor, 1).name === '.' || !isTriple(digits) || atom.name === '0');
    atom.name += (isDecimal ? '.' : '') + digits.text;
    extendAtom(cursor, atom, count);
  }
}
