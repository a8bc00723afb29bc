// The items of a group: the tokens that stand directly in it, less their scripts and arguments.
import { at, isVariable, type Lexeme } from '../../lex/lexeme.ts';

/** The passes before parsing look at `tokens`, and find what each holds through `places`. */
export interface Items {
  lexemes: Lexeme[];
  tokens: Lexeme[];
  /** Where each item starts among the lexemes, and then where the last one ends. */
  places: number[];
}

/** The stretches of two items or more between operators of `level` or looser. */
export function runs(
  { lexemes, tokens, places }: Items,
  level: number,
  atClauses = false,
): Items[] {
  const found: Items[] = [];
  for (let from = 0, k = 0; k <= tokens.length; k++) {
    const token = at(tokens, k);
    const isOperator = token.role === 'end' || (token.role === 'infix' && token.level <= level);
    if (!isOperator && !(atClauses && token.startsClause)) continue;
    if (k - from === tokens.length) return [{ lexemes, tokens, places }];
    if (k - from > 1)
      found.push({ lexemes, tokens: tokens.slice(from, k), places: places.slice(from, k + 1) });
    from = isOperator ? k + 1 : k;
  }
  return found;
}

/** A variable, in a style or not, or the dots between variables. */
export function isListed(token: Lexeme): boolean {
  const isStyled = token.role === 'command' && token.arity === 1 && token.name !== '\\sqrt';
  return isVariable(token) || isStyled || token.name === '\\ldots' || token.unknown;
}

/** The first letter of item `k`: the F of `\mathcal{F}_i`. '' if it has none near its start. */
export function letterOfItem({ lexemes, places }: Items, k: number): string {
  const from = places[k] ?? 0;
  for (let index = from; index < Math.min(places[k + 1] ?? 0, from + 5); index++) {
    if (isVariable(lexemes[index]!)) return lexemes[index]!.name;
  }
  return '';
}

/** Whether two letters are of the kind that are listed together: x and y, or two Greek ones. */
export function areAkin(a: string, b: string): boolean {
  if (a.length !== 1 || b.length !== 1) return a.length > 1 && b.length > 1;
  return Math.abs(a.charCodeAt(0) - b.charCodeAt(0)) <= 3;
}
