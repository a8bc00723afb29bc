import { pairBars } from './bars.ts';
import {
  at,
  isSign,
  isVariable,
  Level,
  skipAtom,
  skipScripts,
  startsOperand,
  type Lexeme,
} from './lexeme.ts';

const CONNECTIVES = new Map<string, number>([
  ['and', Level.and],
  ['or', Level.or],
  ['iff', Level.implication],
  ['implies', Level.implication],
  ...`if for where when whenever with such s.t st then so as since because but while on in at
  otherwise else unless hence thus therefore i.e given provided subject by`
    .split(/\s+/)
    .map((word): [string, number] => [word, Level.list]),
]);

/** Tokens whose reading depends on their neighbours. */
const AMBIGUOUS = new Set(
  String.raw`{ . , ; : \not \overset \underset \mathop \operatorname \mod \bmod \pmod \pod \wedge
  \vee \triangle \cdot ( \perp \&`.split(/\s+/),
);

/**
 * Settles the roles of the tokens directly within `start..end`: which bars pair up, what closes
 * the formula, where one clause ends and the next begins, and which words are connectives.
 */
export function readContext(lexemes: Lexeme[], start: number, end: number): void {
  let bars = false;
  let ambiguous = false;
  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    const { role, name, space } = lexemes[index]!;
    if (role === 'bar' || name === '>') bars = true;
    else if (space > 1 || role === 'text' || role === 'quantifier') ambiguous = true;
    else if (role !== 'letter' && role !== 'number' && AMBIGUOUS.has(name)) ambiguous = true;
  }
  if (bars) pairBars(lexemes, start, end);
  if (!bars && !ambiguous) return;
  const items: number[] = [];
  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    if (lexemes[index]!.role !== 'script' && lexemes[index]!.role !== 'mark') items.push(index);
  }
  for (let k = items.length - 1; k >= 0; k--) readOperator(lexemes, items, k, end);
  readBuilder(lexemes, items, start);
  let from = 0;
  for (let k = 0; k <= items.length; k++) {
    const { level, name } = at(lexemes, items[k] ?? -1);
    const parts = level > 0 && level <= Level.and && name !== '\\wedge' && name !== '\\vee';
    if (k < items.length && !parts) continue;
    if (k - from > 1) readStatement(lexemes, items.slice(from, k), end);
    from = k + 1;
  }
}

function makeInfix(token: Lexeme, level: number): void {
  token.role = 'infix';
  token.level = level;
}

/** The one token, scripts aside, that the argument at `index` holds. */
function soleToken(lexemes: Lexeme[], index: number): Lexeme {
  const token = at(lexemes, index);
  if (token.name !== '{') return token;
  const after = skipScripts(lexemes, skipAtom(lexemes, index + 1, token.partner), token.partner);
  return after === token.partner && after > index + 1 ? soleToken(lexemes, index + 1) : token;
}

function endsOperand({ role }: Lexeme): boolean {
  return !/^(?:infix|function|big|prefix|quantifier|end)$/.test(role);
}

function readOperator(lexemes: Lexeme[], items: number[], k: number, end: number): void {
  const index = items[k]!;
  const token = lexemes[index]!;
  if (token.role === 'letter' || token.role === 'number') return;
  const before = at(lexemes, items[k - 1] ?? -1);
  const next = at(lexemes, items[k + 1] ?? -1);
  if (token.name === '.' || token.level === Level.list) {
    const isLast =
      next.role === 'end' ||
      next.role === 'stop' ||
      (next.role === 'infix' && next.level <= Level.cell);
    const opens = before.role === 'end' || (before.role === 'infix' && before.level <= Level.list);
    if (isLast && !opens && token.role === 'infix') {
      token.role = 'stop';
      token.level = Level.none;
    }
  } else if (token.name === '\\cdot') {
    if (before.name === '\\cdot' && at(lexemes, index + 1, end).name === '\\cdot') {
      for (const dot of [before, token, next]) {
        dot.role = 'symbol';
        dot.level = Level.none;
      }
    }
  } else if (token.name === '\\not') {
    if (next.role === 'infix' && items[k + 1] === index + 1) makeInfix(token, next.level);
    else if (next.name === '{' && soleToken(lexemes, index + 1).role === 'infix')
      makeInfix(token, Level.relation);
    else if (next.role === 'quantifier') token.role = 'quantifier';
  } else if (token.name === '\\triangle') {
    const single = !isVariable(at(lexemes, items[k + 2] ?? -1));
    if (
      endsOperand(before) &&
      /^(?:letter|open)$/.test(before.role) &&
      startsOperand(next) &&
      single
    ) {
      makeInfix(token, Level.union);
    }
  } else if (token.name === '\\&') {
    if (endsOperand(before) && startsOperand(next)) makeInfix(token, Level.and);
  } else if (token.name === '\\overset' || token.name === '\\underset') {
    const base = soleToken(lexemes, skipAtom(lexemes, index + 1, end));
    if (base.role === 'infix' && base.level > Level.over) makeInfix(token, base.level);
    else if (base.role === 'big' || base.role === 'function') token.role = 'big';
  } else if (token.name === '{' || token.name === '\\mathop' || token.name === '\\operatorname') {
    const inner = soleToken(lexemes, token.name === '{' ? index : index + 1);
    const between = endsOperand(before) && (startsOperand(next) || isSign(next));
    if (inner.role === 'infix' && inner.level > Level.list && between && inner.name !== '.')
      makeInfix(token, inner.level);
    else if (inner.role === 'big' && (token.name !== '{' || startsOperand(next)))
      token.role = 'big';
    else if (token.text.endsWith('*')) token.role = 'big';
  } else if (
    (token.role === 'text' && endsOperand(before)) ||
    (token.role === 'text' && before.level === Level.list)
  ) {
    const word = at(lexemes, index + 2)
      .name.toLowerCase()
      .replace(/[.,:]$/, '');
    const level = at(lexemes, index + 1).name === '{' ? CONNECTIVES.get(word) : undefined;
    const operandFollows = startsOperand(next) || isSign(next);
    if (level && operandFollows) makeInfix(token, before.level === Level.list ? Level.list : level);
  }
}

/** Finds the bar or colon of `\{x \mid x>0\}`, and the bar of `P(A \mid B)`. */
function readBuilder(lexemes: Lexeme[], items: number[], start: number): void {
  const open = at(lexemes, start - 1);
  if (open.role !== 'open') return;
  const tokens = items.slice(1, -1).map((index) => lexemes[index]!);
  const isBar = ({ role, name }: Lexeme): boolean =>
    role === 'infix' && (name === '|' || name === '\\mid');
  const bars = tokens.filter(isBar);
  let chosen: Lexeme | undefined;
  if (open.name === '\\{' || open.name === '\\langle' || open.name === '<') {
    const k = tokens.findIndex((token, i) => token.name === ':' && tokens[i + 1]?.name !== '=');
    const colon = tokens[k];
    const bar = bars[0];
    // In \{f:A\to B \mid ...\} the first colon belongs to the map.
    const later = colon && tokens.slice(k + 1).find((token) => isBar(token) || token.name === ':');
    const isMap =
      later && tokens.slice(k, tokens.indexOf(later)).some(({ name }) => name === '\\to');
    if (isMap) chosen = bar && tokens.indexOf(bar) < k ? bar : later;
    else chosen = bar && (!colon || tokens.indexOf(bar) < k) ? bar : colon;
  } else if ((open.name === '(' || open.name === '[') && bars.length === 1) {
    const { role } = at(lexemes, start - 2);
    const isArgument = role === 'letter' || role === 'close' || role === 'function';
    const hasLogic = tokens.some(({ level }) => level === Level.implication);
    if (isArgument && !hasLogic) chosen = bars[0];
  }
  if (chosen) chosen.level = Level.builder;
}

function isRelation({ role, level }: Lexeme): boolean {
  return role === 'infix' && level === Level.relation;
}

function holdsRelation(lexemes: Lexeme[], open: number): boolean {
  const end = lexemes[open]!.partner;
  for (let index = open + 1; index < end; index = skipAtom(lexemes, index, end)) {
    if (isRelation(lexemes[index]!) || lexemes[index]!.role === 'quantifier') return true;
  }
  return false;
}

/** `\pmod n`, `\mod n`, `\text{mod } n`, or any of them or `mod n` in brackets. */
function isModulus(lexemes: Lexeme[], index: number): boolean {
  if (lexemes[index]!.name === '(') index++;
  const { name } = at(lexemes, index);
  if (/^\\(?:[pb]?mod|pod)$/.test(name)) return true;
  const spelt = lexemes.slice(index, index + 5).map((token) => token.text);
  return /^(?:\{?\\(?:text\w*|mbox|mathrm|operatorname|rm)\{?\(?)?mod/.test(spelt.join(''));
}

/** Reads a run of items with no separator or connective among them. */
function readStatement(lexemes: Lexeme[], items: number[], end: number): void {
  const tokens = items.map((index) => lexemes[index]!);
  readWedges(tokens);
  readRatios(tokens);
  const lastRelation = tokens.findLastIndex(isRelation);
  let related = false;
  let quantified = false;
  for (let k = 0; k < tokens.length; k++) {
    const token = tokens[k]!;
    const index = items[k]!;
    const before = at(tokens, k - 1);
    const next = at(tokens, k + 1);
    if (isRelation(token)) related = true;
    else if (token.role === 'quantifier') {
      token.startsClause = endsOperand(before);
      quantified = true;
      related = false;
    } else if (token.level > 0 && token.level < Level.clause) related = quantified = false;
    else if (!endsOperand(before)) continue;
    else if (token.name === '.' && token.role === 'infix') {
      const parts = related && k < lastRelation && (next.space > 0 || next.role === 'text');
      if (quantified || parts || (next.role === 'infix' && next.level < Level.sum)) {
        token.level = Level.list;
        related = quantified = false;
      }
    } else if (!related) continue;
    else if ((token.role !== 'letter' || token.name === 'm') && isModulus(lexemes, index)) {
      const isCongruence =
        tokens[lastRelation]!.name !== '=' ||
        /^(?:\(|\\p)/.test(token.name) ||
        token.name === '\\mod';
      if (k > lastRelation && isCongruence) token.startsClause = true;
    } else if (token.role === 'text' && k < lastRelation && startsOperand(next)) {
      const words = at(lexemes, index + 1).partner - index - 2;
      if (words > 1) {
        makeInfix(token, Level.list);
        related = false;
      }
    } else if (startsOperand(token)) {
      const wide = token.space >= (quantified ? 1 : 4);
      const isLast = k === tokens.length - 1 && token.partner + 1 >= end - 1;
      const isAside =
        token.name === '(' &&
        k > lastRelation &&
        ((wide && isLast) ||
          ((quantified || token.space > 1 || before.role === 'number') &&
            holdsRelation(lexemes, index)));
      const isRemark = token.role === 'text' && token.space >= 6;
      if (isAside || isRemark || (wide && (k < lastRelation || quantified))) {
        token.startsClause = true;
        related = false;
      }
    }
  }
}

/** `\wedge` and `\vee` join statements in `x>0\wedge y>0`, and terms in `a\wedge b=-b\wedge a`. */
function readWedges(tokens: Lexeme[]): void {
  // For each stretch between them: 0 without a relation, 1 with an equation, 2 with another.
  const strengths = [0];
  const wedges: Lexeme[] = [];
  for (const token of tokens) {
    if (token.role === 'infix' && (token.name === '\\wedge' || token.name === '\\vee')) {
      wedges.push(token);
      strengths.push(0);
    } else if (isRelation(token) || token.role === 'quantifier') {
      const comparesTerms =
        /^(?:[=:]|\\(?:equiv|le|ge|ne|to|leftrightarrow|mapsto|cong|simeq|vdash|models))$/.test(
          token.name,
        );
      strengths[wedges.length] = Math.max(strengths[wedges.length]!, comparesTerms ? 1 : 2);
    }
  }
  wedges.forEach((wedge, index) => {
    const [left, right] = [strengths[index]!, strengths[index + 1]!];
    if ((left > 0 && right > 0) || left === 2) return;
    wedge.level = wedge.name === '\\wedge' ? Level.product : Level.sum;
  });
}

/** The colons of `a:b=c:d` and `x=2:3` bind more tightly than the equals sign. */
function readRatios(tokens: Lexeme[]): void {
  const colons: Lexeme[] = [];
  let shape = '';
  let numeric = false;
  tokens.forEach((token, k) => {
    if (token.level === Level.colon) {
      const [before, next] = [at(tokens, k - 1), at(tokens, k + 1)];
      if (next.name === '=' || before.name === '=') {
        token.level = Level.relation;
        shape += '?';
        return;
      }
      colons.push(token);
      shape += ':';
      numeric ||= before.role === 'number' && next.role === 'number';
    } else if (isRelation(token)) shape += token.name === '=' ? '=' : '?';
    else if (token.role === 'quantifier') shape += '?';
  });
  if (colons.length > 0 && !shape.includes('?') && (numeric || shape.includes(':=:'))) {
    for (const colon of colons) colon.level = Level.ratio;
  }
}
