// Pairs brackets before parsing, half-open intervals and bra-kets included.
import { LatexError, limits, tooDeep } from '../../errors.ts';
import { at, isSign, Level, startsOperand, type Lexeme } from '../../lex/lexeme.ts';

const CLOSERS = new Map([
  ['{', '}'],
  ['$', '$'],
  ['(', ')'],
  ['[', ']'],
  [']', '['],
  ['\\{', '\\}'],
  ['\\langle', '\\rangle'],
  ['\\llangle', '\\rrangle'],
  ['\\lfloor', '\\rfloor'],
  ['\\lceil', '\\rceil'],
  ['\\llbracket', '\\rrbracket'],
  ['\\ulcorner', '\\urcorner'],
]);

const LEFT = /^\\m?left/;
const RIGHT = /^\\m?right/;

/** An open bracket, with what has been seen directly inside it. */
interface Scope {
  open: number;
  commas: number;
  /** Bars and `<` `>` that could be the other end of an angle bracket, as in `|a\rangle`. */
  loose: number[];
}

export function pair(lexemes: Lexeme[], open: number, close: number): void {
  Object.assign(lexemes[open]!, { role: 'open', level: Level.none, partner: close });
  Object.assign(lexemes[close]!, { role: 'close', level: Level.none, partner: open });
}

function closerOf({ text, name }: Lexeme): string {
  if (text.startsWith('\\begin')) return name.replace('\\begin', '\\end');
  const size = LEFT.exec(text)?.[0].replace('left', 'right') ?? '';
  return size + (CLOSERS.get(name) ?? name);
}

export function unclosed(token: Lexeme): LatexError {
  const problem = `${token.text} is never closed; add ${closerOf(token)}`;
  return new LatexError('unclosed-bracket', token.start, problem);
}

function fits(open: Lexeme, close: Lexeme, scope: Scope): boolean {
  if (open.strict !== close.strict) return false;
  if (open.strict) {
    if (open.text === '{') return close.text === '}';
    if (LEFT.test(open.text)) return RIGHT.test(close.text);
    return closerOf(open) === close.name && !RIGHT.test(close.text);
  }
  if (CLOSERS.get(open.name) === close.name) return true;
  if (open.name === '\\lfloor' && close.name === '\\rceil') return true;
  return (
    scope.commas > 0 &&
    /^(?:[([\]]|\\langle)$/.test(open.name) &&
    /^(?:[)\][]|\\rangle)$/.test(close.name)
  );
}

function isOperandEnd(lexemes: Lexeme[], index: number): boolean {
  const { role } = at(lexemes, index);
  return (
    (role !== 'infix' && role !== 'open' && role !== 'end') ||
    at(lexemes, index - 1).role === 'script'
  );
}

/** Turns the square brackets of `]0,1[` around. */
function reverse(lexemes: Lexeme[], index: number, scope: Scope): void {
  const token = lexemes[index]!;
  const open = at(lexemes, scope.open);
  const next = at(lexemes, index + 1);
  const operandFollows = startsOperand(next) || isSign(next);
  const afterOperand = isOperandEnd(lexemes, index - 1);
  if (token.name === ']') {
    const closes = afterOperand ? fits(open, token, scope) : open.name === '[' && !open.strict;
    if (!closes && operandFollows) token.role = 'open';
  } else if (scope.commas === 1 && afterOperand && fits(open, token, scope)) {
    const isEmptyPair = next.name === ']' || at(lexemes, index + 2).name === ']';
    const ends = open.name === ']' || next.role === 'text' || !operandFollows;
    if (
      ends &&
      (open.name === ']' || !isEmptyPair || (next.role === 'infix' && next.level < Level.product))
    )
      token.role = 'close';
  }
}

/** Whether the bar at `index` ends a bra, as in `|0\rangle\langle 0|+|1\rangle\langle 1|`. */
function endsBra(lexemes: Lexeme[], index: number, { open, commas, loose }: Scope): boolean {
  if (commas > 0 || loose.length > 1 || !isOperandEnd(lexemes, index - 1)) return false;
  const { name, role } = at(lexemes, index + 1);
  const afterKet = at(lexemes, open - 1).name === '\\rangle';
  return name === '+' || name === '=' || name === '\\otimes' || (afterKet && role === 'infix');
}

/**
 * Leaves out the `\right.` of `\{x\left|x>0\right.\}` and the `\left.` of `P(\left.A\right|B)`,
 * which only stretch the bar of a condition. The brackets must have been paired.
 */
export function withoutStretchers(lexemes: Lexeme[]): Lexeme[] {
  let stretchers: Set<Lexeme> | undefined;
  for (let index = 0; index < lexemes.length; index++) {
    const open = lexemes[index]!;
    if (open.partner <= index + 1 || !open.strict || open.name === '{') continue;
    const close = lexemes[open.partner]!;
    const [before, next] = [at(lexemes, index - 1), at(lexemes, open.partner + 1)];
    const leads =
      open.name === '.' && close.name === '|' && before.role === 'open' && startsOperand(next);
    const trails =
      open.name === '|' &&
      close.name === '.' &&
      next.role === 'close' &&
      isOperandEnd(lexemes, index - 1);
    if (!leads && !trails) continue;
    (stretchers ??= new Set()).add(leads ? open : close);
    Object.assign(leads ? close : open, {
      role: 'infix',
      name: '\\mid',
      level: Level.relation,
      partner: -1,
    });
  }
  if (!stretchers) return lexemes;
  const kept = lexemes.filter((token) => !stretchers!.has(token));
  const places = new Map(kept.map((token, index) => [token, index]));
  for (const token of kept) token.partner = places.get(at(lexemes, token.partner)) ?? -1;
  return kept;
}

/** Ends a bra such as `\langle a|`, which is the only bracket that needs no closer. */
function endBra(lexemes: Lexeme[], scope: Scope): boolean {
  const open = at(lexemes, scope.open);
  if (open.name !== '\\langle' || open.strict || scope.loose.length === 0) return false;
  pair(lexemes, scope.open, scope.loose[0]!);
  return true;
}

/** Pairs every bracket but the bars, which need to know where operands stand. */
export function pairBrackets(lexemes: Lexeme[]): void {
  const outer: Scope[] = [];
  let scope: Scope = { open: -1, commas: 0, loose: [] };
  for (let index = 0; index < lexemes.length; index++) {
    const token = lexemes[index]!;
    if (token.kind === 'bracket' && !token.strict && token.role !== 'bar') {
      if (at(lexemes, index - 1).name === '{' && at(lexemes, index + 1).name === '}') {
        // TeX makes an ordinary symbol of a bracket that stands alone in braces.
        token.role = 'symbol';
      } else if (token.name === '[' || token.name === ']') reverse(lexemes, index, scope);
    }
    if (token.role === 'open') {
      if (outer.push(scope) > limits.nesting) throw tooDeep(token.start);
      scope = { open: index, commas: 0, loose: [] };
    } else if (token.role === 'close') {
      if (token.name === '\\rangle' && !token.strict && scope.loose.length > 0) {
        if (at(lexemes, scope.open).name !== '\\langle') {
          pair(lexemes, scope.loose.at(-1)!, index);
          scope.loose = [];
          continue;
        }
      }
      while (!fits(at(lexemes, scope.open), token, scope)) {
        if (!endBra(lexemes, scope)) throw misfit(lexemes, [...outer, scope], token);
        scope = outer.pop()!;
      }
      lexemes[scope.open]!.partner = index;
      token.partner = scope.open;
      scope = outer.pop()!;
    } else if (token.level === Level.list || token.name === '\\ldots') {
      if (token.level === Level.list || scope.commas === 0) scope.commas++;
    } else if (token.role === 'bar' || token.name === '<' || token.name === '>') {
      scope.loose.push(index);
      if (token.role === 'bar' && endsBra(lexemes, index, scope) && endBra(lexemes, scope))
        scope = outer.pop()!;
    }
  }
  for (; scope.open >= 0; scope = outer.pop()!) {
    if (!endBra(lexemes, scope)) throw unclosed(lexemes[scope.open]!);
  }
}

function misfit(lexemes: Lexeme[], scopes: Scope[], close: Lexeme): LatexError {
  const open = at(lexemes, scopes.at(-1)!.open);
  if (scopes.some((scope) => fits(at(lexemes, scope.open), close, scope))) {
    if (close.strict || !open.strict) return unclosed(open);
  } else if (open.role === 'open' && open.strict === close.strict && close.name !== '}') {
    const problem = `${close.text} does not close ${open.text}; write ${closerOf(open)}`;
    return new LatexError('mismatched-bracket', close.start, problem);
  }
  const problem = `${close.text} closes nothing; remove it or add its opening bracket`;
  return new LatexError('unopened-bracket', close.start, problem);
}
