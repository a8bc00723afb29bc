// Tells the wedges and arrows that join statements from those that join terms.
import { letterOfItem, runs, type Items } from './items.ts';
import {
  at,
  holdsRelation,
  isRelation,
  isVariable,
  Level,
  setOf,
  skipAtom,
  spell,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';
import { nameAt } from '../names.ts';

const WEDGES = setOf(String.raw`\wedge \vee \land \lor`);
const ARROWS = setOf(String.raw`\to \leftrightarrow \mapsto`);
const TURNSTILES = setOf(String.raw`\vdash \models \Vdash \nvdash \nvDash`);
const EQUALITIES = setOf(String.raw`= \coloneqq \cong \simeq \sim \approx`);
const BOUNDS = setOf(String.raw`< > \le \ge`);
const PREDICATE_LETTERS = setOf(String.raw`P Q R \phi \varphi \psi`);

export const isWedge = ({ role, name }: Lexeme): boolean => role === 'infix' && WEDGES.has(name);
export const isArrow = (token: Lexeme): boolean => isRelation(token) && ARROWS.has(token.name);
export const isTurnstile = (token: Lexeme): boolean =>
  isRelation(token) && TURNSTILES.has(token.name);

/** A relation between terms. Arrows, turnstiles and `\equiv` may also relate propositions. */
function isPredicate(token: Lexeme): boolean {
  const { name } = token;
  return (
    isRelation(token) && name !== '\\equiv' && !TURNSTILES.has(name) && !/arrow$|to$/.test(name)
  );
}

/** Whether `P(x)` or `\mathrm{Prime}(p)` starts at `index`. */
export function startsPredicate(lexemes: Lexeme[], index: number): boolean {
  const { name, text, tail } = at(lexemes, index);
  if (at(lexemes, skipAtom(lexemes, index, lexemes.length)).name !== '(') return false;
  const word = tail ? text : nameAt(lexemes, index);
  return PREDICATE_LETTERS.has(name) || /^[A-Z]/.test(word || name);
}

/** The items `from..to` between two connectives, and the first and last predicate among them. */
interface Side {
  from: number;
  to: number;
  first: string;
  last: string;
}

function sidesOf({ tokens }: Items, isConnective: (token: Lexeme) => boolean): Side[] {
  const sides = [{ from: 0, to: tokens.length, first: '', last: '' }];
  tokens.forEach((token, k) => {
    const side = sides.at(-1)!;
    if (isConnective(token)) {
      side.to = k;
      sides.push({ from: k + 1, to: tokens.length, first: '', last: '' });
    } else if (token.level === Level.colon) side.last = '';
    else if (isPredicate(token)) {
      side.first ||= token.name;
      side.last = token.name;
    }
  });
  return sides;
}

/** Whether item `k` can only be a statement, or the start of one. */
function isStatement({ lexemes, tokens, places }: Items, k: number): boolean {
  const { role, name } = at(tokens, k);
  if (name === '\\neg') return true;
  return role === 'quantifier' || (role === 'open' && holdsPredicate(lexemes, places[k]!));
}

function holdsPredicate(lexemes: Lexeme[], open: number): boolean {
  const { name, partner } = lexemes[open]!;
  if ((name !== '(' && name !== '[') || !holdsRelation(lexemes, open)) return false;
  return lexemes
    .slice(open, partner)
    .some((token) => isPredicate(token) || token.role === 'quantifier');
}

/** Whether the neighbours of the wedge between `left` and `right` show that it means "and". */
function showsLogic(items: Items, left: Side, right: Side): boolean {
  const { lexemes, tokens, places } = items;
  const [before, wedge, next] = [at(tokens, left.to - 1), tokens[left.to]!, at(tokens, right.from)];
  const isTest = left.last !== '' && !EQUALITIES.has(left.last);
  if (left.last && right.first) {
    const isSpaced = wedge.space > 1 && next.space > 1;
    const isNumeric =
      before.role === 'number' || next.role === 'number' || before.name === '\\emptyset';
    const spelling = (k: number): string => spell(lexemes, places[k]!, places[k + 1]!);
    // x=a\vee x=b and a=b\wedge b=c repeat a variable, and v=v_1\wedge v_2=0 does not.
    const repeats =
      /^[a-z]$/.test(next.name) &&
      isRelation(at(tokens, right.from + 1)) &&
      (next.name === before.name
        ? spelling(right.from) === spelling(left.to - 1)
        : next.name === tokens[left.from]!.name);
    // 0\le s\wedge t\le 1 bounds a minimum.
    const isBounded =
      tokens[left.from]!.role === 'number' &&
      left.first === left.last &&
      isVariable(before) &&
      isVariable(next) &&
      next.name !== before.name;
    return (
      (isTest && !isBounded) || isSpaced || isNumeric || repeats || isStatement(items, right.from)
    );
  }
  if (right.first) return before.role === 'open' && isStatement(items, left.to - 1);
  if (!left.last) return false;
  const isCall = PREDICATE_LETTERS.has(next.name) && at(tokens, right.from + 1).name === '(';
  if (next.name === '\\neg' || isCall || next.role === 'text') return isTest;
  return isStatement(items, right.from);
}

/**
 * `\wedge` and `\vee` are products unless something shows that they join statements, as in
 * `x>0\wedge y>0`. `\land` and `\lor` join statements, unless an arrow joins them: `p\land q\to r`.
 */
function readWedges(items: Items, inLogic: boolean): void {
  const { tokens } = items;
  const sides = sidesOf(items, isWedge);
  const pairs = sides.slice(1).map((right, index): [Side, Side] => [sides[index]!, right]);
  const related = sides.some(({ first }) => first);
  const propositional = !related && tokens.some(isRelation);
  // In a\wedge b=b\wedge a=c the equations reach across the wedges.
  const isEquation =
    sides.every(({ first }) => !first || EQUALITIES.has(first)) &&
    [sides[0]!, sides.at(-1)!].some(({ first, from }) => !first && !isStatement(items, from));
  const shown = pairs.map(([left, right]) => showsLogic(items, left, right));
  const isLogic = inLogic || shown.includes(true);
  // In f=a\land b the sign joins values. In x=1\land P(x) it joins statements.
  const holdsCall = ({ from, to, first }: Side): boolean =>
    !first && tokens.slice(from + 1, to).some(({ name }) => name === '(');
  const isBoolean =
    related &&
    isEquation &&
    !shown.includes(true) &&
    !tokens.some(({ role }) => role === 'text' || role === 'quantifier') &&
    (tokens.some(({ name }) => name === '\\ldots') || !sides.some(holdsCall)) &&
    sides.filter(({ first }) => first).length === 1;
  pairs.forEach(([left, right], index) => {
    const wedge = tokens[left.to]!;
    const logical = wedge.level === Level.and ? '\\land' : '\\lor';
    const isCall = at(tokens, left.to - 1).name === '(' || at(tokens, right.from + 1).name === '(';
    const isLikely =
      (left.last && right.first) || (related && isCall && (left.last || right.first));
    const isLogical = wedge.name === logical && !isBoolean;
    const joins = isLogical || shown[index] || (isLogic && isLikely && !isEquation);
    if (joins || (isStatement(items, left.to - 1) && isStatement(items, right.from)))
      wedge.name = logical;
    const isEnclosed =
      related && isLogic && !left.last && !right.first && wedge.name === logical && !isBoolean;
    if ((joins || isEnclosed) && !propositional) return;
    wedge.level = wedge.level === Level.and ? Level.product : Level.sum;
  });
}

/** Whether item `k` starts with a capital or a name, as sets, spaces and rings do. */
function startsStructure(items: Items, k: number): boolean {
  const letter = letterOfItem(items, k);
  if (nameAt(items.lexemes, items.places[k]!)) return true;
  return at(items.tokens, k).name !== '|' && /^\\?[A-Z]/.test(letter);
}

/** An arrow between two relations is looser than they are: `2x=4\to x=2`. */
function readArrows(items: Items, quantified: boolean): void {
  const { tokens } = items;
  const sides = sidesOf(items, isArrow);
  const isJoined = tokens.some((token) => isWedge(token) && token.level <= Level.and);
  const isTyped = tokens.some(({ level }) => level === Level.colon);
  const isLogic = !isTyped && (quantified || isJoined);
  const states = ({ from, to, first, last }: Side, index: number): boolean => {
    if (index === 0 ? last : first) return true;
    if (at(tokens, from).role === 'quantifier' || at(tokens, from).name === '\\neg') return true;
    const isCall = startsPredicate(items.lexemes, items.places[from]!);
    return isLogic && (isCall || (to === from + 1 && isStatement(items, from)));
  };
  if (!sides.some(({ first }) => first) || !sides.every(states)) return;
  // In a_n=b_n\to e>1 the arrow is a limit.
  if (!isLogic && sides[0]!.last === '=' && BOUNDS.has(sides[1]!.first)) return;
  // In X=\operatorname{Spec}A\to Y=Z it is a map, and one more link of the chain.
  const isMap = ({ from }: Side): boolean =>
    at(tokens, from - 2).role !== 'number' && startsStructure(items, from);
  if (!isLogic && sides.slice(1).every(isMap)) return;
  for (const { to } of sides.slice(0, -1)) {
    const arrow = tokens[to]!;
    const isEquivalence = arrow.name === '\\leftrightarrow';
    arrow.level = isLogic ? Level.implication : Level.link;
    if (isLogic && arrow.name !== '\\mapsto') arrow.name = isEquivalence ? '\\iff' : '\\implies';
  }
}

/** Between propositions `\equiv` is the loosest sign: `p\to q\equiv\neg p\lor q`. */
export function readEquivalences(items: Items): void {
  for (const { lexemes, tokens, places } of runs(items, Level.list, true)) {
    const isEquiv = ({ name }: Lexeme): boolean => name === '\\equiv';
    const [first, last] = [tokens.findIndex(isEquiv), tokens.findLastIndex(isEquiv)];
    // An implication between two of them joins congruences.
    if (tokens.slice(first, last).some(({ level }) => level === Level.implication)) continue;
    const all = lexemes.slice(places[0], places.at(-1));
    const isTerm = (token: Lexeme): boolean =>
      isPredicate(token) || token.kind === 'separator' || token.name.endsWith('mod');
    const isConnective = (token: Lexeme): boolean => isWedge(token) || token.name === '\\neg';
    if (first < 0 || tokens.some(isTerm) || !all.some(isConnective)) continue;
    for (const token of tokens.filter(isEquiv)) token.level = Level.equivalence;
  }
}

/** The one turnstile of `\Gamma, x:A \vdash b:B` parts all that is before it from all after it. */
export function readTurnstile({ tokens }: Items): void {
  const k = tokens.findIndex(isTurnstile);
  const isLooser = ({ role, level, name }: Lexeme, index: number): boolean =>
    role === 'infix' &&
    (level < Level.list || level === Level.implication
      ? index < k || level < Level.list || tokens[k]!.name !== '\\vdash'
      : level <= Level.and && !WEDGES.has(name) && (index > k || name !== ','));
  if (tokens.findLastIndex(isTurnstile) !== k || tokens.some(isLooser)) return;
  if (tokens.some(({ role }, index) => role === 'quantifier' && index < k)) return;
  tokens[k]!.level = Level.builder;
}

/** Whether the group that starts at `start` is the bracket of `\forall x(…)` or `(\forall x)(…)`. */
function isQuantified(lexemes: Lexeme[], start: number): boolean {
  if (!/^[([]$/.test(at(lexemes, start - 1).name)) return false;
  return lexemes.slice(Math.max(0, start - 7), start - 1).some(({ role }) => role === 'quantifier');
}

export function readLogic(items: Items): void {
  const { lexemes, tokens, places } = items;
  const quantified = isQuantified(lexemes, places[0]!);
  const firstWedge = tokens.findIndex(isWedge);
  const inLogic =
    quantified ||
    tokens.some(
      ({ role, name, level }, k) =>
        (role === 'quantifier' && k < firstWedge) ||
        name === '\\land' ||
        name === '\\lor' ||
        (role === 'infix' && level === Level.builder) ||
        (level === Level.implication && startsOperand(at(tokens, k + 1)) && k > 0),
    );
  for (const run of runs(items, Level.implication, true)) {
    if (run.tokens.some(isWedge)) readWedges(run, inLogic);
    if (!run.tokens.some(isArrow)) continue;
    const hasWords = run.tokens.some(
      (token) => token.level >= Level.or && token.level <= Level.and && !isWedge(token),
    );
    for (const part of hasWords ? runs(run, Level.and) : [run]) {
      if (part.tokens.some(isArrow)) readArrows(part, quantified);
    }
  }
}
