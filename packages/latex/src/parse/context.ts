// A pass before parsing that settles the role of each token that has several.
import { pairBars } from './bars.ts';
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
} from '../lex/lexeme.ts';
import { CONNECTIVES, countWords, firstWord, isBigName, LEADS, nameAt } from './names.ts';
import { readStatements } from './statements.ts';
import { meanings } from '../lex/vocabulary.ts';

/** Symbols that stand for an operation of the author's own when they lie between operands. */
const INVENTED = String.raw`@ # \# \spadesuit \heartsuit \diamondsuit \clubsuit \bigstar \Diamond
  \bigcirc \triangledown \sharp \natural \square`;
const invented = setOf(INVENTED);

/** Big operators that people also write between two operands, as in `A\bigcup B`. */
const SMALL_SIGNS = new Map([
  ...['cup', 'cap', 'sqcup', 'uplus', 'oplus', 'otimes', 'odot', 'vee', 'wedge'].map(
    (name): [string, string] => [`\\big${name}`, `\\${name}`],
  ),
  ['\\coprod', '\\amalg'],
]);

/** Tokens whose reading depends on their neighbours. */
const AMBIGUOUS = setOf(
  String.raw`{ . ; : \not \overset \underset \mathop \mathrm \mathord \mathbin \operatorname \mod \bmod \pmod \pod
  \wedge \vee \triangle \cdot \& \bot \uparrow \sim \land \lor ? \vdash \models \Vdash \nvdash \nvDash ${INVENTED}
  ${[...SMALL_SIGNS.keys()].join(' ')}`,
);

const POWERS = setOf(String.raw`\otimes \oplus \boxtimes \times`);

/** Whether `start..end` holds bars to pair, or else anything whose role is open. */
function survey(lexemes: Lexeme[], start: number, end: number): 'bars' | 'open' | 'settled' {
  let isOpen = false;
  let relations = 0;
  let commas = false;
  let slashes = false;
  let products = 0;
  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    const { role, name, space, level } = lexemes[index]!;
    if (space > 1) isOpen = true;
    if (role === 'letter' || role === 'number' || role === 'script') continue;
    if (role === 'bar' || name === '>') return 'bars';
    if (level === Level.relation) relations++;
    else if (level === Level.product || level === Level.intersection) products++;
    if (name === ',') {
      commas = true;
      isOpen ||= index === end - 1 || lexemes[index + 1]!.role === 'infix';
    } else if (name === '/') slashes = true;
    else if (name === '(') isOpen ||= isAside(lexemes, index, relations > 0);
    else if (role === 'command' && isMarkedOperator(lexemes, index)) isOpen = true;
    else
      isOpen ||= role === 'text' || role === 'word' || role === 'quantifier' || AMBIGUOUS.has(name);
  }
  const hasQuotients = slashes ? products + relations > 1 : products > 1;
  return isOpen || hasQuotients || (commas && relations > 0) || relations > 1 ? 'open' : 'settled';
}

/** Whether the bracket at `index` may hold a quantifier, a modulus, a condition or a label. */
function isAside(lexemes: Lexeme[], index: number, related: boolean): boolean {
  const { role } = lexemes[index + 1]!;
  if (role === 'quantifier') return true;
  const isPlain = role === 'letter' || role === 'number';
  return related && (!isPlain || at(lexemes, index - 1).role === 'number');
}

/**
 * Settles the roles of the tokens directly within `start..end`: which bars pair up, what closes
 * the formula, where one clause ends and the next begins, and which words are connectives.
 */
export function readContext(lexemes: Lexeme[], start: number, end: number): void {
  // The sign of a tensor power, as in L^{\otimes n+1}, takes all of the exponent.
  const first = lexemes[start]!;
  if (first.role === 'infix' && POWERS.has(first.name) && at(lexemes, start - 2).name === '^')
    first.level = Level.union;
  const state = survey(lexemes, start, end);
  if (state === 'settled') return;
  if (state === 'bars') pairBars(lexemes, start, end);
  const items: Items = { lexemes, tokens: [], places: [] };
  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    const token = lexemes[index]!;
    if (token.role === 'script' || token.role === 'mark') continue;
    items.tokens.push(token);
    items.places.push(index);
  }
  items.places.push(end);
  for (let k = items.tokens.length - 1; k >= 0; k--) {
    const { role } = items.tokens[k]!;
    if (role === 'letter' || role === 'number') continue;
    readOperator(items, k);
    if (role !== 'infix') readConnective(items, k);
  }
  readQuotients(items);
  readBuilder(items, start);
  readStatements(items);
}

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

function readOperator(items: Items, k: number): void {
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
function isMarkedOperator(lexemes: Lexeme[], index: number): boolean {
  const { role, arity } = lexemes[index]!;
  return role === 'command' && arity === 1 && soleToken(lexemes, index + 1).role === 'infix';
}

/** Words such as "if" and "or" join two statements, or lead one. */
function readConnective({ lexemes, tokens, places }: Items, k: number): void {
  const [before, token, next] = [at(tokens, k - 1), tokens[k]!, at(tokens, k + 1)];
  const word = firstWord(lexemes, places[k]!);
  if (!word || places[k + 1] !== skipAtom(lexemes, places[k]!, places.at(-1)!)) return;
  // The inches of 5\text{ in}-1 are a unit.
  if (!startsOperand(next) && !(isSign(next) && word !== 'in')) return;
  const level = word === ',' || word === ';' ? Level.list : CONNECTIVES.get(word);
  // A verb that stands apart relates whole statements.
  const isApart = level === Level.relation && token.space >= 4;
  if (level && endsOperand(before) && before.role !== 'word')
    makeInfix(token, isApart ? Level.or : level);
  else if ((level || LEADS.has(word)) && before.level <= Level.colon) {
    const opens = before.role === 'end' || before.role === 'infix' || before.role === 'word';
    if (opens) token.role = 'lead';
  } else if (token.role === 'text' && endsOperand(before) && !word.includes('mod')) {
    // So does any other phrase between two operands, and a word that stands apart from both.
    const isPhrase = countWords(lexemes, places[k]!) > 1 && next.name !== '(';
    if (startsOperand(next) && (isPhrase || (token.space >= 4 && next.space >= 4)))
      makeInfix(token, Level.or);
  }
}

const TENSORS = setOf(String.raw`\otimes \boxtimes \ltimes \rtimes`);

/**
 * A quotient of structures binds more tightly than their product: `M\otimes R/I`, `G/H\times G/K`.
 * So does the cap product with a Chern class, `c_1(L)\cap\alpha`, than a sum.
 */
function readQuotients(items: Items): void {
  const { tokens, places } = items;
  let sign = -1;
  let divided = false;
  tokens.forEach((token, k) => {
    if (token.name === '\\cap' && at(tokens, k - 1).name === '(' && at(tokens, k - 2).name === 'c')
      token.level = Level.product;
    if (token.role !== 'infix') return;
    if (token.level !== Level.product) [sign, divided] = [-1, false];
    else if (token.name !== '/') sign = k;
    else {
      const { name } = at(tokens, sign);
      const isFibred = places[sign + 1]! > places[sign]! + 1;
      const isStructure = /^[A-Z]$/.test(letterOfItem(items, sign + 1));
      if (TENSORS.has(name) || (name === '\\times' && isStructure && (divided || isFibred)))
        token.level = Level.quotient;
      divided = true;
    }
  });
}

const isBar = ({ role, name }: Lexeme): boolean =>
  role === 'infix' && (name === '|' || name === '\\mid');

/** Finds the bar or colon of `\{x \mid x>0\}`, and the bar of `P(A \mid B)`. */
function readBuilder(items: Items, start: number): void {
  const open = at(items.lexemes, start - 1);
  if (open.role !== 'open') return;
  if (!items.tokens.some((token) => isBar(token) || token.level === Level.colon)) return;
  const owner = at(items.lexemes, start - 2);
  const tokens = items.tokens.slice(1, -1);
  const bars = tokens.filter(isBar);
  const isSet = open.name === '\\{' || (open.name === '{' && /^\\[Ss]et(?:of)?$/.test(owner.name));
  let chosen: Lexeme | undefined;
  if (isSet || open.name === '\\langle' || open.name === '<') {
    const k = tokens.findIndex(({ level }) => level === Level.colon);
    const colon = tokens[k];
    const bar = bars[0];
    // In \{f:A\to B \mid ...\} and \{x:A \mid ...\} the first colon gives a type.
    const later = colon && tokens.slice(k + 1).find((token) => isBar(token) || token.name === ':');
    const type = later ? tokens.slice(k + 1, tokens.indexOf(later)) : [];
    const isType =
      type.some(({ name }) => name === '\\to') ||
      (later === bar && /^[A-Z]$/.test(type.length > 0 ? letterOfItem(items, k + 2) : ''));
    if (isType) chosen = bar && tokens.indexOf(bar) < k ? bar : later;
    else chosen = bar && (!colon || tokens.indexOf(bar) < k) ? bar : colon;
  } else if ((open.name === '(' || open.name === '[') && bars.length === 1) {
    const isArgument = /^(?:letter|close|function|number|mark)$/.test(owner.role);
    const hasLogic = tokens.some(({ level }) => level === Level.implication);
    if (isArgument && !hasLogic) chosen = bars[0];
  }
  if (chosen) chosen.level = Level.builder;
}
