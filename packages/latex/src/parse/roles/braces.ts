// Braces are invisible. Those that disagree with what is printed are left out before parsing.
import { INTEGRALS } from '../differentials.ts';
import { at, isVariable, Level, startsOperand, type Lexeme } from '../../lex/lexeme.ts';

/** A pair of braces that is open, or the whole formula, with what stands directly in it. */
interface Braces {
  open: number;
  /** How many brackets were open before it. */
  depth: number;
  /** Whether it limits the reach of `\over` or of a switch such as `\bf`. */
  isScope: boolean;
  hasIntegral: boolean;
}

function isOperator({ role, level, isArgument, name }: Lexeme): boolean {
  return role === 'infix' && level > Level.over && !isArgument && name !== '.';
}

function endsTerm({ role, name, isArgument }: Lexeme): boolean {
  return !isArgument && (role === 'number' || role === 'letter' || name === ')' || name === ']');
}

function endsInDifferential(lexemes: Lexeme[], close: number): boolean {
  const d = at(lexemes, close - 2).name === '}' ? close - 3 : close - 2;
  return isVariable(lexemes[close - 1]!) && at(lexemes, d).name === 'd';
}

/** Whether the braces hold no whole term: `a~{}b`, `5{-3}x`, `{a=}b`, `f\big{|}_A` or `\int{f\,dx}`. */
function groupNothing(lexemes: Lexeme[], open: number, close: number, outer: Braces): boolean {
  const next = at(lexemes, close + 1);
  if (close === open + 2 && lexemes[open + 1]!.role === 'bar') return true;
  if (next.role === 'script' || next.role === 'mark') return false;
  if (close === open + 1) return lexemes[open]!.space > 0;
  if (close === open + 2) return false;
  if (isOperator(lexemes[open + 1]!) && endsTerm(at(lexemes, open - 1))) return true;
  if (isOperator(lexemes[close - 1]!) && startsOperand(next)) return true;
  return outer.hasIntegral && close > open + 3 && endsInDifferential(lexemes, close);
}

/**
 * Leaves out the braces that group nothing, and those that cut across brackets, as in `{(a})` or
 * `{\big(}a{\big)}`. Braces around an argument always stay.
 */
export function withoutIdleBraces(lexemes: Lexeme[]): Lexeme[] {
  const outer: Braces[] = [];
  let braces: Braces = { open: -1, depth: 0, isScope: false, hasIntegral: false };
  let idle: Set<Lexeme> | undefined;
  let depth = 0;
  for (const token of lexemes) {
    const { role, name, index } = token;
    if (role === 'big') braces.hasIntegral ||= INTEGRALS.has(name);
    else if (role === 'switch' || token.level === Level.over) braces.isScope = true;
    if (role !== 'open' && role !== 'close') continue;
    if (!token.strict) depth += role === 'open' ? 1 : -1;
    else if (name === '{') {
      outer.push(braces);
      braces = { open: index, depth, isScope: false, hasIntegral: false };
    } else if (name === '}' && outer.length > 0) {
      const closed = braces;
      const opener = lexemes[closed.open]!;
      braces = outer.pop()!;
      if (opener.isArgument) depth = closed.depth;
      else if (
        closed.depth !== depth ||
        (!closed.isScope && groupNothing(lexemes, closed.open, index, braces))
      )
        (idle ??= new Set()).add(opener).add(token);
    }
  }
  if (!idle || idle.size === lexemes.length) return lexemes;
  for (const token of lexemes.slice(0, -1)) {
    if (idle.has(token)) lexemes[token.index + 1]!.space += token.space;
  }
  return lexemes.filter((token) => !idle.has(token));
}
