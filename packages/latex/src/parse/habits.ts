// What a whole formula shows about how its author uses letters.
import { at, isVariable, type Lexeme } from '../lex/lexeme.ts';

export interface Habits {
  /** The letters that stand before a single variable in brackets, as the u of `u(x)` does. */
  called: Set<string>;
  /** Whether d is a number, as in `ad-bc`, and not the sign of a differential. */
  dIsNumber: boolean;
}

export function readHabits(lexemes: Lexeme[]): Habits {
  const called = new Set<string>();
  const letters = new Set<string>();
  let dStandsAlone = false;
  lexemes.forEach((token, index) => {
    if (!isVariable(token)) return;
    letters.add(token.name);
    const next = at(lexemes, index + 1);
    if (token.name === 'd') dStandsAlone ||= next.role === 'infix' || next.role === 'end';
    const isShort = next.partner === index + 3 || at(lexemes, index + 3).name === ',';
    if (next.name === '(' && isShort && isVariable(lexemes[index + 2]!)) called.add(token.name);
  });
  return { called, dIsNumber: dStandsAlone || (letters.has('b') && letters.has('c')) };
}
