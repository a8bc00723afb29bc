// Reads subscripts and superscripts, and tells which stand before their base.
import { peek, takeAtom, type Cursor } from './cursor.ts';
import { LatexError } from '../errors.ts';
import { at, endsOperand, skipScripts, type Lexeme } from '../lex/lexeme.ts';
import type { Expression, Script, Scripted } from '../tree.ts';
import { parseArgument } from './units.ts';

export function readScripts(cursor: Cursor): Script[] {
  const scripts: Script[] = [];
  let seen = '';
  for (
    let token = peek(cursor);
    token.role === 'script' || token.role === 'mark';
    token = peek(cursor)
  ) {
    const place = token.name === '_' ? 'sub' : 'sup';
    if (token.role === 'mark') {
      scripts.push({ place, marker: null, value: takeAtom(cursor) });
      seen = seen.replace('^', '');
      continue;
    }
    if (scripts.length > 0 && startsPrescript(cursor)) break;
    if (token.space > 0) seen = '';
    if (seen !== '' && seen.includes(token.name)) {
      const problem = `a second ${token.text} stands on the same base; add braces to group them`;
      throw new LatexError('double-script', token.start, problem);
    }
    seen += token.name;
    cursor.index++;
    scripts.push({ place, marker: token.index, value: parseArgument(cursor, token) });
  }
  return scripts;
}

export function scripted(base: Expression | null, scripts: Script[], start: number): Scripted {
  const end = Math.max(base?.end ?? 0, scripts.at(-1)!.value.end);
  return { type: 'scripted', start, end, base, scripts };
}

export function parseScripts(cursor: Cursor, base: Expression): Expression {
  const { role } = peek(cursor);
  return role === 'script' || role === 'mark'
    ? scripted(base, readScripts(cursor), base.start)
    : base;
}

export function readPrescripts(cursor: Cursor): Script[] {
  const scripts: Script[] = [];
  while (peek(cursor).role === 'script' || peek(cursor).role === 'mark') {
    for (const script of readScripts(cursor))
      scripts.push({ ...script, place: `pre${script.place === 'sub' ? 'sub' : 'sup'}` });
  }
  return scripts;
}

function isBase({ role, name, arity, unknown, startsClause }: Lexeme): boolean {
  const isStyled = role === 'command' && arity === 1 && name !== '\\sqrt';
  return !startsClause && (role === 'letter' || role === 'text' || isStyled || unknown);
}

/** Whether the scripts at `index` have something after them to stand before. */
export function precedesBase({ lexemes, end }: Cursor, index: number, isCarried = false): boolean {
  const after = skipScripts(lexemes, index, end);
  const base = at(lexemes, after, end);
  return (
    after > index && (isBase(base) || (isCarried && base.role === 'open' && !base.startsClause))
  );
}

/** Whether the scripts at `index` start `_2F_1`, `^nC_r` or `^nP_r`. */
export function startsIndexedName({ lexemes, end }: Cursor, index: number): boolean {
  const base = skipScripts(lexemes, index, end);
  return /^[FCP]$/.test(at(lexemes, base, end).name) && at(lexemes, base + 1, end).name === '_';
}

/** In `a\,_2F_1` the space parts the script from what is before it. */
export function startsPrescript(cursor: Cursor): boolean {
  return peek(cursor).space > 0 && startsIndexedName(cursor, cursor.index);
}

/** The `{}` of `R^a{}_b` and `f{}'` only moves the next script to the right. */
export function continuesIndices(cursor: Cursor, factor: Expression): boolean {
  const { name, startsClause, space } = peek(cursor);
  if (name !== '{' || peek(cursor, 1).name !== '}' || startsClause) return false;
  const { role } = peek(cursor, 2);
  if ((role !== 'script' && role !== 'mark') || startsIndexedName(cursor, cursor.index + 2))
    return false;
  if (!precedesBase(cursor, cursor.index + 2)) return true;
  return factor.type === 'scripted' && space <= 0 && role === 'script';
}

/** Whether the braces at the cursor hold only the prescripts of what follows, as in `{^t}A`. */
export function bracesPrescripts(cursor: Cursor): boolean {
  const { lexemes, index, end } = cursor;
  const { partner, space } = peek(cursor);
  const before = peek(cursor, -1);
  return (
    partner > index + 1 &&
    skipScripts(lexemes, index + 1, partner) === partner &&
    isBase(at(lexemes, partner + 1, end)) &&
    (space > 0 || before.role === 'open' || !endsOperand(before))
  );
}
