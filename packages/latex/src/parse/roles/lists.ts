// Finds the commas that make one side of a relation, as in `x,y\in A` and `k=1,\dots,n`.
import { areAkin, isListed, letterOfItem, type Items } from './items.ts';
import {
  at,
  endsOperand,
  isRelation,
  isSign,
  isVariable,
  Level,
  setOf,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';
import { countWords, nameAt } from '../names.ts';

/** The items `from..to` between two commas, with the first and last relation among them, or -1. */
interface Part {
  from: number;
  to: number;
  first: number;
  last: number;
}

const VALUES = setOf(String.raw`= \ne \equiv \approx \coloneqq`);
const BOUNDS = setOf(String.raw`< > \le \ge \ll \gg`);
const MEMBERSHIPS = setOf(
  String.raw`\in \notin \not \subset \subseteq \subsetneq \supset \supseteq \Subset \unlhd \lhd`,
);
const SHARED = setOf(String.raw`: \to \mapsto \mid | \sim \equiv \ne \perp \prec \preceq \vdash`);

const isComma = ({ name, level }: Lexeme): boolean => name === ',' && level === Level.list;

/** `bracket` is the one that the items stand in. */
export function readLists(items: Items, bracket: Lexeme): void {
  const { tokens } = items;
  // A bracket after a space holds a side condition, and others hold arguments or a tuple.
  const inTuple = (bracket.name === '(' || bracket.name === '[') && bracket.space <= 0;
  let parts: Part[] = [];
  let part: Part = { from: 0, to: 0, first: -1, last: -1 };
  for (let k = 0; k <= tokens.length; k++) {
    const token = at(tokens, k);
    const { role, level } = token;
    const isEdge = role === 'end' || role === 'stop' || role === 'lead';
    const isSeparator = isEdge || (role === 'infix' && level < Level.colon);
    if (isSeparator || (k > part.from && (token.startsClause || role === 'quantifier'))) {
      part.to = k;
      parts.push(part);
      if (!isComma(token)) {
        if (parts.length > 1) readParts(items, parts, inTuple);
        parts = [];
      }
      part = { from: isSeparator ? k + 1 : k, to: 0, first: -1, last: -1 };
    } else if (isRelation(token) || level === Level.colon) {
      if (part.first < 0) part.first = k;
      part.last = k;
    }
  }
}

/** Makes the comma before each of the parts bind more tightly than a relation. */
function join({ tokens }: Items, parts: Part[]): void {
  for (const { from } of parts) tokens[from - 1]!.level = Level.enumeration;
}

/** Shares each stretch of parts without a relation between the relations before and after it. */
function readParts(items: Items, parts: Part[], inTuple: boolean): void {
  const { tokens } = items;
  let left: Part | undefined;
  let from = 0;
  for (let index = 0; index <= parts.length; index++) {
    const right = parts[index];
    if (right && right.first < 0) continue;
    const bare = parts.slice(from, index);
    if (left && right && isBounded(items, left, bare, right)) join(items, [...bare, right]);
    else {
      const isLone = left === parts[0] && !inTuple;
      const values = left ? countValues(items, left, bare, right, isLone) : 0;
      join(items, bare.slice(0, values));
      // The variables of a quantifier are its own business.
      if (right && at(tokens, bare[0]?.from ?? -1).role !== 'quantifier') {
        const listsValues = parts[index + 1]?.first === -1;
        const count = countSubjects(items, bare.slice(values), right, inTuple, listsValues);
        if (count > 0) join(items, [...bare.slice(bare.length - count + 1), right]);
      }
    }
    left = right;
    from = index + 1;
  }
}

function isSingle({ tokens }: Items, from: number, to: number): boolean {
  return to === from + 1 && isListed(tokens[from]!);
}

/** A number, perhaps with a sign, as a fraction or as a multiple of π. */
function isConstant({ lexemes, places }: Items, from: number, to: number): boolean {
  for (let index = places[from]!; index < places[to]!; index++) {
    const token = lexemes[index]!;
    if ((isVariable(token) && token.name !== '\\pi') || token.kind === 'word') return false;
    if (token.name === '\\ldots' || token.name === ',') return false;
  }
  return to > from;
}

function isTerm({ lexemes, tokens, places }: Items, { from, to }: Part): boolean {
  for (let k = from; k < to; k++) {
    if (tokens[k]!.role === 'quantifier') return false;
    if (countWords(lexemes, places[k]!) > 0 && !nameAt(lexemes, places[k]!)) return false;
  }
  return to > from && (startsOperand(tokens[from]!) || isSign(tokens[from]!));
}

/** Whether the parts are `1\le i,j\le n` or `0<x,y\in A`. */
function isBounded(items: Items, left: Part, bare: Part[], right: Part): boolean {
  const { tokens } = items;
  const signs = tokens[left.last]!.name + tokens[right.first]!.name;
  if (left.first !== left.last || !/^(?:(?:<|\\le|\\ne)(?:<|\\le|\\in)|(?:>|\\ge){2})$/.test(signs))
    return false;
  const sides = [{ from: left.last + 1, to: left.to }, ...bare, { ...right, to: right.first }];
  if (!sides.every(({ from, to }) => isSingle(items, from, to))) return false;
  const [first, last] = [letterOfItem(items, left.last + 1), letterOfItem(items, right.from)];
  const isPlain = items.places[right.first]! - items.places[right.from]! === 1;
  const repeats =
    first === last && isPlain && items.places[left.to]! - items.places[left.last]! === 2;
  if (repeats || !areAkin(first, last)) return false;
  if (isConstant(items, left.from, left.first)) return true;
  return isSingle(items, left.from, left.first) && !areAkin(letterOfItem(items, left.from), first);
}

/** How many of the `bare` parts are further values of the relation in `left`. */
function countValues(
  items: Items,
  left: Part,
  bare: Part[],
  right: Part | undefined,
  isLone: boolean,
): number {
  const { tokens } = items;
  const relation = tokens[left.last]!.name;
  const isBound = BOUNDS.has(relation);
  if (bare.length === 0 || left.last + 1 === left.to || !(isBound || VALUES.has(relation)))
    return 0;
  const isDots = ({ from, to }: Part): boolean =>
    tokens.slice(from, to).some(({ name }) => name === '\\ldots');
  const other = bare.findIndex((part) => !isTerm(items, part));
  const terms = other < 0 ? bare : bare.slice(0, other);
  const dots = terms.findIndex(isDots);
  const isOpen = !right && other < 0 && tokens[left.from]!.role !== 'quantifier';
  if (isBound) {
    const sides = [{ from: left.last + 1, to: left.to }, ...terms];
    const areVariables = sides.every(({ from, to }) => isSingle(items, from, to));
    return isOpen && isLone && areVariables && dots !== 0 ? terms.length : 0;
  }
  if (dots >= 0) {
    // The dots of a=1,b=2,\dots stand for further statements.
    if (dots === 0 && terms.length === 1 && terms[0]!.to - terms[0]!.from === 1)
      return isLone && isOpen && isConstant(items, left.last + 1, left.to) ? 1 : 0;
    if (isOpen) return terms.length;
    const endsList = tokens[terms[dots]!.to - 1]!.name !== '\\ldots';
    return Math.min(terms.length, dots + (endsList ? 1 : 2));
  }
  const opens = (k: number): boolean => tokens[k]!.role === 'open' && tokens[k]!.name !== '{';
  const fits = ({ from, to }: Part): boolean => {
    if (opens(from) && !opens(left.last + 1)) return false;
    if (isConstant(items, from, to) && isConstant(items, left.last + 1, left.to)) return true;
    // The j of "j=1, j odd" starts a condition.
    const isCondition =
      to - from > 1 &&
      tokens[from]!.name === tokens[left.from]!.name &&
      tokens[from + 1]!.role !== 'open';
    return isOpen && isLone && tokens[from]!.space < 6 && !isCondition;
  };
  const misfit = terms.findIndex((part) => !fits(part));
  return misfit < 0 ? terms.length : misfit;
}

/** How many of the last `bare` parts are further subjects of the relation in `right`. */
function countSubjects(
  items: Items,
  bare: Part[],
  right: Part,
  inTuple: boolean,
  listsValues: boolean,
): number {
  const { lexemes, tokens, places } = items;
  const relation = tokens[right.first]!.name;
  const subject = { ...right, to: right.first };
  const isMember = MEMBERSHIPS.has(relation);
  const isRange = isMember || BOUNDS.has(relation);
  if (bare.length === 0 || !isTerm(items, subject)) return 0;
  if (!isRange && !SHARED.has(relation) && !VALUES.has(relation)) return 0;
  const isSimple = isSingle(items, subject.from, subject.to);
  const isTyped = relation === ':' && tokens[subject.from]!.role !== 'number';
  if (!isMember && !isSimple && !isTyped && isConstant(items, subject.from, subject.to)) return 0;
  if (relation === '=' && (!isSimple || (inTuple && !listsValues))) return 0;
  const mustBeAkin = inTuple || !(isRange || relation === ':');
  /** The plain variables listed so far. In `a_n, n\ge 1` the n is a condition on what is before. */
  const variables = new Set<string>();
  let next = subject;
  let count = 0;
  for (const part of bare.toReversed()) {
    if (places[next.to]! - places[next.from]! === 1) variables.add(letterOfItem(items, next.from));
    const spelt = lexemes.slice(places[part.from], places[part.to]);
    const isPrimed = spelt.length > 1 && spelt.slice(1).every(({ role }) => role === 'mark');
    if (!isTerm(items, part) || (!isPrimed && spelt.some(({ name }) => variables.has(name)))) break;
    const dotted = [part, next].some(({ from }) => tokens[from]!.name === '\\ldots');
    const akin = dotted || areAkin(letterOfItem(items, part.from), letterOfItem(items, next.from));
    if (!akin && (mustBeAkin || tokens[next.from]!.space >= 4)) break;
    // The \Gamma of \Gamma,x:A is a context.
    if (relation === ':' && tokens[part.from]!.name === '\\Gamma' && !akin) break;
    const single = isSingle(items, part.from, part.to);
    const sameShape =
      part.to - part.from === subject.to - subject.from &&
      tokens[part.from]!.role === tokens[subject.from]!.role;
    const isElement =
      isMember &&
      endsOperand(tokens[part.to - 1]!) &&
      tokens[next.from]!.space < 4 &&
      (!isSimple || akin || isConstant(items, part.from, part.to)) &&
      spelt.every(({ role }) => role !== 'big');
    const isDots = tokens[part.from]!.name === '\\ldots';
    if (!(isSimple ? single : sameShape) && !isElement && !isDots) break;
    next = part;
    count++;
  }
  // The dots of x_1=1,\dots,x_n=n stand for further statements.
  return count > 0 && tokens[next.from]!.name === '\\ldots' ? count - 1 : count;
}
