// A pass before parsing that settles the role of each token that has several.
import { pairBars } from './bars.ts';
import {
  at,
  endsOperand,
  makeInfix,
  isSign,
  isVariable,
  Level,
  skipAtom,
  skipScripts,
  startsOperand,
  type Lexeme,
} from '../lex/lexeme.ts';
import { readStatements } from './statements.ts';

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

const LEADS = new Set('let find suppose assume minimize maximize prove show'.split(' '));

/** Symbols that stand for an operation of the author's own when they lie between operands. */
const INVENTED = new Set(
  String.raw`@ # \# \spadesuit \heartsuit \diamondsuit \clubsuit \bigstar \Diamond \bigcirc \triangledown`.split(
    ' ',
  ),
);

/** Tokens whose reading depends on their neighbours. */
const AMBIGUOUS = new Set(
  String.raw`{ . , ; : \not \overset \underset \mathop \mathrm \operatorname \mod \bmod \pmod \pod \wedge
  \vee \triangle \cdot ( \& \sim \land \lor ?`
    .split(/\s+/)
    .concat(...INVENTED),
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
  for (let k = items.length - 1; k >= 0; k--) {
    readOperator(lexemes, items, k, end);
    readConnective(lexemes, items, k, end);
  }
  readBuilder(lexemes, items, start);
  readStatements(lexemes, items, end);
}

/** The one token, scripts aside, that the argument at `index` holds. */
function soleToken(lexemes: Lexeme[], index: number): Lexeme {
  const token = at(lexemes, index);
  if (token.name !== '{') return token;
  const after = skipScripts(lexemes, skipAtom(lexemes, index + 1, token.partner), token.partner);
  return after === token.partner && after > index + 1 ? soleToken(lexemes, index + 1) : token;
}

function readOperator(lexemes: Lexeme[], items: number[], k: number, end: number): void {
  const index = items[k]!;
  const token = lexemes[index]!;
  if (token.role === 'letter' || token.role === 'number') return;
  const before = at(lexemes, items[k - 1] ?? -1);
  const next = at(lexemes, items[k + 1] ?? -1);
  if (token.name === '.' || token.name === '?' || token.level === Level.list) {
    const isLast =
      next.role === 'end' ||
      next.role === 'stop' ||
      (next.role === 'infix' && next.level <= Level.cell);
    const opens = before.role === 'end' || (before.role === 'infix' && before.level <= Level.list);
    if (
      isLast &&
      at(lexemes, index + 1).kind !== 'script' &&
      (token.name === '?' ? endsOperand(before) : !opens && token.role === 'infix')
    ) {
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
  } else if (next.name === '>' && next.role === 'infix' && token.role === 'infix') {
    if (token.name !== '-' && token.name !== '=') return;
    token.level = token.name === '=' ? Level.implication : Level.relation;
    if (before.name === '<' && before.role === 'infix') before.level = token.level;
  } else if (token.name === '\\sim') {
    const isLogic = ({ level }: Lexeme): boolean =>
      level >= Level.implication && level <= Level.and;
    const leads =
      before.role === 'end' ? isLogic(at(lexemes, items[k + 2] ?? -1)) : isLogic(before);
    if (leads && startsOperand(next)) Object.assign(token, { role: 'prefix', level: Level.none });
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
  } else if (INVENTED.has(token.name)) {
    const isOperand = ({ role }: Lexeme): boolean =>
      role === 'letter' || role === 'number' || role === 'open';
    // 2\#A is twice a count.
    const isCount = token.name === '\\#' && before.role === 'number' && next.role !== 'number';
    if (isOperand(before) && isOperand(next) && !isCount) makeInfix(token, Level.product);
  }
}

/** The first word of the `\text{…}` at `index`, or all of `\mathrm{…}` or `{\rm …}`. */
function firstWord(lexemes: Lexeme[], index: number): string {
  const [token, second] = [lexemes[index]!, at(lexemes, index + 1)];
  if (token.role === 'text' && second.name === '{') {
    return at(lexemes, index + 2)
      .name.toLowerCase()
      .replace(/[.,:]$/, '');
  }
  const isUpright = token.name === '{' ? second.name === '\\rm' : token.name === '\\mathrm';
  const close = token.name === '{' ? token.partner : second.partner;
  if (!isUpright || close < index + 4 || close > index + 12) return '';
  return lexemes
    .slice(index + 2, close)
    .map(({ text }) => text)
    .join('');
}

/** Words such as "if" and "or" join two statements, or lead one. */
function readConnective(lexemes: Lexeme[], items: number[], k: number, end: number): void {
  const index = items[k]!;
  const word = firstWord(lexemes, index);
  if (!word || items[k + 1] !== skipAtom(lexemes, index, end)) return;
  const before = at(lexemes, items[k - 1] ?? -1);
  const next = lexemes[items[k + 1]!]!;
  // The inches of 5\text{ in}-1 are a unit.
  if (!startsOperand(next) && !(isSign(next) && word !== 'in')) return;
  const level = CONNECTIVES.get(word);
  if (level && endsOperand(before)) makeInfix(lexemes[index]!, level);
  else if ((level || LEADS.has(word)) && before.level <= Level.colon) {
    if (before.role === 'end' || before.role === 'infix') lexemes[index]!.role = 'lead';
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
