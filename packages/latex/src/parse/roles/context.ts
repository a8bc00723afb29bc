// A pass before parsing that settles the role of each token that has several.
import { pairBars } from './bars.ts';
import { letterOfItem, type Items } from './items.ts';
import {
  at,
  endsOperand,
  makeInfix,
  isSign,
  Level,
  setOf,
  skipAtom,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';
import { CONNECTIVES, countWords, firstWord, LEADS } from '../names.ts';
import { readStatements } from './statements.ts';
import { INVENTED, SMALL_SIGNS, readOperator, isMarkedOperator } from './signs.ts';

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
