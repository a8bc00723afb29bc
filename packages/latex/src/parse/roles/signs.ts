// Settles from its neighbours whether a sign is an operator, an operand, punctuation or a label.
import { letterOfItem, type Items } from './items.ts';
import {
  at,
  endsOperand,
  makeInfix,
  isSign,
  isVariable,
  Level,
  setOf,
  skipAtom,
  skipScripts,
  spell,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';
import { isBigName, nameAt } from '../names.ts';
import { meanings } from '../../lex/vocabulary.ts';

/** Symbols that stand for an operation of the author's own when they lie between operands. */
export const INVENTED = String.raw`@ # \# \spadesuit \heartsuit \diamondsuit \clubsuit \bigstar \Diamond
  \bigcirc \triangledown \sharp \natural \square`;
const invented = setOf(INVENTED);

/** Big operators that people also write between two operands, as in `A\bigcup B`. */
export const SMALL_SIGNS = new Map([
  ...['cup', 'cap', 'sqcup', 'uplus', 'oplus', 'otimes', 'odot', 'vee', 'wedge'].map(
    (name): [string, string] => [`\\big${name}`, `\\${name}`],
  ),
  ['\\coprod', '\\amalg'],
]);

/** The one token, scripts aside, that the argument at `index` holds. */
function soleToken(lexemes: Lexeme[], index: number): Lexeme {
  const token = at(lexemes, index);
  if (token.name !== '{') return token;
  const after = skipScripts(lexemes, skipAtom(lexemes, index + 1, token.partner), token.partner);
  return after === token.partner && after > index + 1 ? soleToken(lexemes, index + 1) : token;
}

function makePlain(token: Lexeme, role: Lexeme['role']): void {
  token.role = role;
  token.level = Level.none;
}

function endsLine({ role, level }: Lexeme): boolean {
  return role === 'end' || role === 'stop' || (role === 'infix' && level <= Level.cell);
}

const STARS = /^(?:[*∗†]|\\(?:ast|star|dagger|dag|ddagger|sharp|diamond|\w+suit))+$/;
const NUMBERING = /^(?:[A-Z]?\.?\d[\d.]*[a-z']?|[ivx]+|[IVX]+|\\text\w*\{\w+\})$/;

/** Whether item `k` is an equation's label at the end of its line, or the box that ends a proof. */
function isLabel({ lexemes, tokens, places }: Items, k: number): boolean {
  const token = at(tokens, k);
  if (k < 2 || !endsLine(at(tokens, k + 1))) return false;
  const before = tokens[k - 1]!;
  if (
    token.role === 'symbol' &&
    /^\\(?:(?:black)?square|qed|qedsymbol|checkmark)$/.test(token.name)
  )
    return before.name === '.' || token.space > 1;
  if (token.name !== '(' || token.partner + 1 !== places[k + 1]) return false;
  if (before.name === '.' && token.space > 1) return true;
  const content =
    token.partner - places[k]! < 9 ? spell(lexemes, places[k]! + 1, token.partner) : '';
  if (STARS.test(content)) return token.space > 0 || content.length === 2 || !isVariable(before);
  return token.space >= 4 && NUMBERING.test(content);
}

/** Whether the dot at item `k` ends the variables of `\lambda x.y`, and if so marks the λ. */
function readLambda({ lexemes, tokens, places }: Items, k: number): boolean {
  for (let from = k - 1; from >= Math.max(0, k - 5); from--) {
    const token = tokens[from]!;
    const isLambda = soleToken(lexemes, places[from]!).name === '\\lambda';
    if (
      isLambda &&
      from < k - 1 &&
      skipAtom(lexemes, places[from]!, places[k]!) === places[from + 1]
    ) {
      token.role = 'quantifier';
      return true;
    }
    const isTyped =
      token.name === '(' &&
      from === k - 1 &&
      /:|colon/.test(spell(lexemes, places[from]!, Math.min(token.partner, places[from]! + 9)));
    if (!isVariable(token) && !isTyped && token.name !== ':' && token.role !== 'command') break;
  }
  return false;
}

function readPunctuation(items: Items, k: number): void {
  const { lexemes, tokens, places } = items;
  const [before, token, next] = [at(tokens, k - 1), tokens[k]!, at(tokens, k + 1)];
  const opens = before.role === 'end' || (before.role === 'infix' && before.level <= Level.list);
  const closes = token.name === '?' ? endsOperand(before) : !opens && token.role === 'infix';
  if (at(lexemes, places[k]! + 1).kind === 'script' || !closes) return;
  if (endsLine(next) || (next.startsClause && isLabel(items, k + 1))) makePlain(token, 'stop');
  else if (token.name === '.' && readLambda(items, k)) token.level = Level.list;
}

/** Braces or a command such as `\mathop` around an operator leave it one. */
function readWrapped({ lexemes, tokens, places }: Items, k: number): void {
  const [before, token, next] = [at(tokens, k - 1), tokens[k]!, at(tokens, k + 1)];
  const inner = soleToken(lexemes, places[k]! + Number(token.name !== '{'));
  const operandFollows = startsOperand(next) || isSign(next);
  if (inner.role === 'infix' && inner.level > Level.list && inner.name !== '.') {
    const isPrefix = token.name === '{' && isSign(inner);
    if (operandFollows && (endsOperand(before) || isPrefix)) makeInfix(token, inner.level);
  } else if (inner.role === 'big' && (token.name !== '{' || startsOperand(next)))
    token.role = 'big';
  else if (token.text.endsWith('*')) token.role = 'big';
}

/** `\overset` and `\underset` take the role of their base. */
function readStacked({ lexemes, tokens, places }: Items, k: number): void {
  const token = tokens[k]!;
  const index = skipAtom(lexemes, places[k]! + 1, places[k + 1]!);
  const base = soleToken(lexemes, index);
  const last = at(lexemes, base.partner - 1);
  if (base.role === 'infix' && base.level > Level.over) makeInfix(token, base.level);
  else if (base.role === 'big' || base.role === 'function' || last.role === 'big')
    token.role = 'big';
  else if (
    isBigName(
      nameAt(lexemes, index) || spell(lexemes, index + 1, Math.min(base.partner, index + 9)),
    )
  )
    token.role = 'big';
}

export function readOperator(items: Items, k: number): void {
  const { lexemes, tokens, places } = items;
  const [before, token, next] = [at(tokens, k - 1), tokens[k]!, at(tokens, k + 1)];
  const index = places[k]!;
  const isAdjacent = places[k + 1] === index + 1;
  if (
    token.role !== 'infix' &&
    (endsOperand(before) || before.kind === 'separator' || before.name === '.') &&
    isLabel(items, k)
  )
    token.startsClause =
      endsOperand(before) || (k > 1 && before.level >= Level.list && before.name !== ':');
  else if (token.name === '.' || token.name === '?' || token.level === Level.list)
    readPunctuation(items, k);
  else if (
    token.level === Level.relation &&
    at(lexemes, index - 1).name === '/' &&
    token.arity === 0
  ) {
    // The relation of X/\sim is what is divided by.
    makePlain(token, 'symbol');
  } else if (token.level === Level.colon) {
    const defines = next.name === '=' || (next.name === ':' && next.level === Level.relation);
    if (defines || before.name === '=') token.level = Level.relation;
  } else if (token.name === '\\cdot') {
    if (before.name === '\\cdot' && isAdjacent && next.name === '\\cdot') {
      for (const dot of [before, token, next]) makePlain(dot, 'symbol');
    }
  } else if (next.name === '>' && next.role === 'infix' && token.role === 'infix') {
    if (token.name !== '-' && token.name !== '=') return;
    token.level = token.name === '=' ? Level.implication : Level.relation;
    if (before.name === '<' && before.role === 'infix') before.level = token.level;
  } else if (token.name === '\\sim') {
    const isLogic = ({ level }: Lexeme): boolean =>
      level >= Level.implication && level <= Level.and;
    const leads = before.role === 'end' ? isLogic(at(tokens, k + 2)) : isLogic(before);
    if (leads && startsOperand(next)) makePlain(token, 'prefix');
  } else if (token.name === '\\not') {
    if (next.role === 'infix' && isAdjacent) makeInfix(token, next.level);
    else if (next.name === '{' && soleToken(lexemes, index + 1).role === 'infix')
      makeInfix(token, Level.relation);
    else if (next.role === 'quantifier') token.role = 'quantifier';
  } else if (token.name === '\\triangle') {
    const single = !isVariable(at(tokens, k + 2));
    if (/^(?:letter|open)$/.test(before.role) && startsOperand(next) && single)
      makeInfix(token, Level.union);
  } else if (token.name === '\\bot') {
    if (endsOperand(before) && startsOperand(next) && next.role !== 'text') {
      makeInfix(token, Level.relation);
      token.name = '\\perp';
    }
  } else if (token.name === '\\uparrow') {
    // Knuth's arrows are an operation.
    if (before.name === token.name) before.level = token.level = Level.quotient;
  } else if (SMALL_SIGNS.has(token.name)) {
    const sign = meanings.get(SMALL_SIGNS.get(token.name)!)!;
    const isBetween = endsOperand(before) && before.role !== 'text' && startsOperand(next);
    // The script of the pushout A\coprod_C B is no index.
    const isPushout = token.name === '\\coprod' && /^[A-Z]$/.test(letterOfItem(items, k));
    if ((isAdjacent || isPushout) && isBetween && before.role !== 'number' && token.space < 4) {
      makeInfix(token, sign.level);
      token.name = sign.name;
    }
  } else if (token.name === '\\&') {
    if (endsOperand(before) && startsOperand(next)) makeInfix(token, Level.and);
  } else if (token.name === '\\overset' || token.name === '\\underset') readStacked(items, k);
  else if (WRAPPERS.has(token.name) || isMarkedOperator(lexemes, index)) readWrapped(items, k);
  else if (invented.has(token.name)) {
    const isOperand = ({ role }: Lexeme): boolean =>
      role === 'letter' || role === 'number' || role === 'open' || role === 'command';
    // 2\#A is twice a count, and 2\square\phi twice a d'Alembertian.
    const isPrefix =
      /^\\(?:#|square)$/.test(token.name) &&
      (before.role === 'number' || before.name === '\\frac' || next.name.length > 1) &&
      next.role !== 'number';
    if (isOperand(before) && isOperand(next) && !isPrefix) makeInfix(token, Level.product);
  }
}

const WRAPPERS = setOf(String.raw`{ \mathop \mathord \mathbin \operatorname`);

/** An operator under an accent or in a style: `\widehat{\otimes}`, `\dot\cup`, `\boldsymbol{+}`. */
export function isMarkedOperator(lexemes: Lexeme[], index: number): boolean {
  const { role, arity } = lexemes[index]!;
  return role === 'command' && arity === 1 && soleToken(lexemes, index + 1).role === 'infix';
}
