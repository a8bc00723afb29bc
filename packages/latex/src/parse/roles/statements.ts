// Finds where statements start and end, and sets the precedence of the signs that depend on it.
import { skipD } from '../differentials.ts';
import { isListed, runs, type Items } from './items.ts';
import {
  at,
  endsOperand,
  holdsRelation,
  isRelation,
  isSign,
  isVariable,
  Level,
  makeInfix,
  setOf,
  spell,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';
import { readLists } from './lists.ts';
import {
  isArrow,
  isTurnstile,
  isWedge,
  readEquivalences,
  readLogic,
  readTurnstile,
} from './logic.ts';
import { countWords, firstWord, hasLeadingBlank, isProse } from '../names.ts';

const PREPOSITIONS = setOf('in on at by over under to');

export function readStatements(items: Items): void {
  const { lexemes, tokens, places } = items;
  const seen = {
    turnstile: false,
    text: false,
    space: false,
    logic: false,
    equiv: false,
    colon: false,
    comma: false,
  };
  for (const token of tokens) {
    seen.space ||= token.space > 1;
    seen.text ||= token.role === 'text';
    if (token.role !== 'infix') continue;
    seen.turnstile ||= isTurnstile(token);
    seen.logic ||= isWedge(token) || isArrow(token);
    seen.equiv ||= token.name === '\\equiv';
    seen.colon ||= token.level === Level.colon;
    seen.comma ||= token.name === ',';
  }
  if (seen.turnstile) readTurnstile(items);
  if (seen.text) readDescriptions(items);
  if (seen.space) readSpacing(items);
  if (seen.logic) readLogic(items);
  if (seen.equiv) readEquivalences(items);
  if (seen.colon) for (const run of runs(items, Level.and)) readRatios(run.tokens);
  if (seen.comma) readLists(items, at(lexemes, places[0]! - 1));
  for (const run of runs(items, Level.and)) readStatement(run, places.at(-1)!);
}

/** In `y=\text{image of }x\text{ in }M` all the words are on one side of the relation. */
function readDescriptions({ lexemes, tokens, places }: Items): void {
  let isDescription = false;
  tokens.forEach((token, k) => {
    if (token.role === 'text' && isRelation(at(tokens, k - 1)))
      isDescription = countWords(lexemes, places[k]!) > 1;
    else if (token.role !== 'infix' || token.level > Level.relation) return;
    else if (isDescription && PREPOSITIONS.has(firstWord(lexemes, places[k]!)))
      token.level = Level.union;
    else isDescription = false;
  });
}

const isBreak = ({ role, level }: Lexeme): boolean => role === 'infix' && level <= Level.and;

/** A `\quad` parts statements, and so does less space between one relation and the next. */
function readSpacing({ lexemes, tokens, places }: Items): void {
  /** Whether a relation comes later in the statement, and whether only variables come before it. */
  const ahead: boolean[] = [];
  const subjects: boolean[] = [];
  for (let k = tokens.length - 1; k >= 0; k--) {
    const [token, next] = [tokens[k]!, at(tokens, k + 1)];
    const follows = isRelation(next) || (next.name === ',' && subjects[k + 2] === true);
    subjects[k] = follows && isListed(token);
    ahead[k] = subjects[k]! || isRelation(token) || (!isBreak(token) && ahead[k + 1] === true);
  }
  let related = false;
  tokens.forEach((token, k) => {
    const [before, next] = [at(tokens, k - 1), at(tokens, k + 1)];
    if (isRelation(token)) related = true;
    else if (token.role === 'quantifier' || (isBreak(token) && token.name !== ',')) related = false;
    else if (token.name === ',' && ahead[k + 1]) related = false;
    if (token.space < 2 || !endsOperand(before)) return;
    if (isSign(token)) token.startsClause = related && ahead[k]! && token.space >= next.space + 4;
    else if (!startsOperand(token)) return;
    else if (token.space >= 4) {
      const isDifferential = skipD(lexemes, places[k]!) > places[k]! && isVariable(next);
      token.startsClause = !isDifferential && (token.space >= 6 || (related && ahead[k]!));
    } else if (related) {
      const isCondition = subjects[k]! && (before.role === 'number' || next.name !== '=');
      const isFactor = before.name === 'd' || token.name === '\\ldots' || token.role === 'command';
      token.startsClause =
        (isCondition && !isFactor) || (token.role === 'number' && isRelation(next));
    }
    if (token.startsClause) related = false;
  });
}

/** `\pmod n`, `\mod n`, `\text{mod } n`, or any of them in brackets. */
function isModulus(lexemes: Lexeme[], index: number): boolean {
  if (lexemes[index]!.name === '(') index++;
  const { name, role } = at(lexemes, index);
  if (role === 'letter' || role === 'number' || name === '\\frac') return false;
  if (/^\\(?:[pb]?mod|pod)$/.test(name)) return true;
  return /^\{?\\(?:text\w*|mbox|mathrm|operatorname|rm)\{?\(?mod/.test(
    spell(lexemes, index, index + 6),
  );
}

/** `\text{mod}`, `\mathrm{mod}` or `\operatorname{mod}`, with nothing else in the braces. */
function spellsMod(lexemes: Lexeme[], index: number): boolean {
  if (!at(lexemes, index + 2).text.startsWith('m')) return false;
  return spell(lexemes, index + 1, index + 6).startsWith('{mod}');
}

/** Whether the item at `index` is a further variable of a quantifier: the y of `\forall x,y`. */
function continuesVariables(lexemes: Lexeme[], index: number): boolean {
  if (at(lexemes, index - 1).name !== ',') return false;
  for (let before = index - 2; before >= Math.max(0, index - 30); before--) {
    const token = lexemes[before]!;
    if (token.role === 'quantifier') return true;
    const isIndex = token.kind === 'script' || token.role === 'number' || token.strict;
    if (!isListed(token) && !isIndex && token.name !== ',') break;
  }
  return false;
}

/** Reads a run of items with no separator or connective among them. */
function readStatement({ lexemes, tokens, places }: Items, end: number): void {
  const lastRelation = tokens.findLastIndex(isRelation);
  // In f:A\to B\quad g:B\to C each colon stays within its clause.
  if (
    tokens.some(({ startsClause }) => startsClause) &&
    tokens.every(({ role }) => role !== 'quantifier')
  ) {
    for (const token of tokens) if (token.level === Level.colon) token.level = Level.link;
  }
  let related = false;
  let quantified = continuesVariables(lexemes, places[0]!);
  for (let k = 0; k < tokens.length; k++) {
    const token = tokens[k]!;
    const index = places[k]!;
    const before = at(tokens, k - 1);
    const next = at(tokens, k + 1);
    if (isRelation(token)) related = true;
    else if (token.role === 'quantifier') {
      token.startsClause = endsOperand(before);
      quantified = true;
      related = false;
    } else if (token.startsClause) related = false;
    else if (token.level > 0 && token.level < Level.clause) related = quantified = false;
    else if (!endsOperand(before)) continue;
    else if (token.name === '.' && token.role === 'infix') {
      const parts = related && (next.space >= (k < lastRelation ? 2 : 4) || next.role === 'text');
      if (quantified || parts || (next.role === 'infix' && next.level < Level.sum)) {
        token.level = Level.list;
        related = quantified = false;
      }
    } else if (before.name === '(' && at(lexemes, places[k - 1]! + 1).role === 'quantifier') {
      // A quantifier in brackets governs the statement after it.
      token.startsClause = startsOperand(token);
    } else if ((!related || k < lastRelation) && token.arity > 0 && spellsMod(lexemes, index)) {
      if (startsOperand(next) && token.role !== 'infix') makeInfix(token, Level.union);
    } else if (!related) continue;
    else if (isModulus(lexemes, index)) {
      const relation = tokens[lastRelation]!;
      const isRemainder = isArrow(relation)
        ? token.role === 'infix'
        : relation.name === '=' && token.name === '\\bmod';
      if (k > lastRelation && !isRemainder) token.startsClause = true;
    } else if (startsOperand(token)) {
      const wide = token.space >= (quantified ? 2 : 4);
      const isLast = k === tokens.length - 1 && token.partner + 1 >= end - 1;
      const isAside =
        (token.name === '(' || (quantified && token.name === '[')) &&
        k > lastRelation &&
        ((wide && isLast) ||
          ((quantified || token.space > 1 || before.role === 'number') &&
            holdsRelation(lexemes, index)));
      if (
        isAside ||
        (wide && quantified) ||
        (k > lastRelation && isRemark(lexemes, index, before))
      ) {
        token.startsClause = true;
        related = false;
      }
    }
  }
}

/** Words that are about the whole statement before them, as a unit is not: `f=g\text{ a.e.}` */
function isRemark(lexemes: Lexeme[], index: number, before: Lexeme): boolean {
  const word = firstWord(lexemes, index);
  if (word === '') return false;
  if (word === 'in' || word === 'times') return countWords(lexemes, index) > 1;
  const { role, level } = at(lexemes, at(lexemes, index + 1).partner + 1);
  const isLast = role === 'infix' ? level <= Level.and : /^(?:end|close|stop)$/.test(role);
  const isAdjective = isLast && word.length > 3 && hasLeadingBlank(lexemes, index);
  const isPhrase = (isAdjective || countWords(lexemes, index) > 1) && before.role !== 'number';
  return isPhrase || isProse(word) || /^[(.,;]/.test(word);
}

/** The colons of `a:b=c:d` and `x=2:3` bind more tightly than the equals sign. */
function readRatios(tokens: Lexeme[]): void {
  const colons: Lexeme[] = [];
  let shape = '';
  let numeric = false;
  tokens.forEach((token, k) => {
    if (token.level === Level.colon) {
      colons.push(token);
      shape += ':';
      numeric ||= at(tokens, k - 1).role === 'number' && at(tokens, k + 1).role === 'number';
    } else if (isRelation(token)) shape += token.name === '=' ? '=' : '?';
    else if (token.role === 'quantifier' || token.startsClause) shape += '?';
  });
  if (colons.length > 0 && !shape.includes('?') && (numeric || shape.includes(':=:'))) {
    for (const colon of colons) colon.level = Level.ratio;
  }
}
