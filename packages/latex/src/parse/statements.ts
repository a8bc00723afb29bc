// Sets the precedence of commas, colons and wedges, which may join terms or whole statements.
import {
  at,
  endsOperand,
  isVariable,
  Level,
  makeInfix,
  skipAtom,
  startsOperand,
  type Lexeme,
} from '../lex/lexeme.ts';

/**
 * Finds where statements start and end among `items`, the indices of the tokens directly within
 * one group, and gives the operators that depend on it their precedence.
 */
export function readStatements(lexemes: Lexeme[], items: number[], end: number): void {
  for (const run of runs(lexemes, items, Level.implication))
    readWedges(run.map((index) => lexemes[index]!));
  for (const run of runs(lexemes, items, Level.and)) readStatement(lexemes, run, end);
  readEnumerations(lexemes, items);
}

/** The stretches of two items or more between operators of `level` or looser. */
function runs(lexemes: Lexeme[], items: number[], level: number): number[][] {
  const found: number[][] = [];
  for (let from = 0, k = 0; k <= items.length; k++) {
    const token = at(lexemes, items[k] ?? -1);
    if (k < items.length && (token.role !== 'infix' || token.level > level)) continue;
    if (k - from > 1) found.push(items.slice(from, k));
    from = k + 1;
  }
  return found;
}

function isRelation({ role, level }: Lexeme): boolean {
  return role === 'infix' && level === Level.relation;
}

export function holdsRelation(lexemes: Lexeme[], open: number): boolean {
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

/** `\text{mod}`, `\mathrm{mod}` or `\operatorname{mod}`, with nothing else in the braces. */
function spellsMod(lexemes: Lexeme[], index: number): boolean {
  const spelt = lexemes.slice(index + 1, index + 6).map((token) => token.text);
  return spelt.join('').startsWith('{mod}');
}

/** Reads a run of items with no separator or connective among them. */
function readStatement(lexemes: Lexeme[], items: number[], end: number): void {
  const tokens = items.map((index) => lexemes[index]!);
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
      const parts = related && (next.space >= (k < lastRelation ? 2 : 4) || next.role === 'text');
      if (quantified || parts || (next.role === 'infix' && next.level < Level.sum)) {
        token.level = Level.list;
        related = quantified = false;
      }
    } else if (before.name === '(' && at(lexemes, items[k - 1]! + 1).role === 'quantifier') {
      // A quantifier in brackets governs the statement after it.
      token.startsClause = startsOperand(token);
    } else if ((!related || k < lastRelation) && token.arity > 0 && spellsMod(lexemes, index)) {
      if (startsOperand(next) && token.role !== 'infix') makeInfix(token, Level.union);
    } else if (!related) continue;
    else if ((token.role !== 'letter' || token.name === 'm') && isModulus(lexemes, index)) {
      const isCongruence = tokens[lastRelation]!.name !== '=' || token.name !== '\\bmod';
      if (k > lastRelation && isCongruence) token.startsClause = true;
    } else if (token.role === 'text' && k < lastRelation && startsOperand(next)) {
      const words = at(lexemes, index + 1).partner - index - 2;
      if (words > 1) {
        makeInfix(token, Level.list);
        related = false;
      }
    } else if (startsOperand(token)) {
      const wide = token.space >= (quantified ? 2 : 4);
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

const WEDGES = /^\\(?:wedge|vee|land|lor)$/;
const ARROWS = /^\\(?:to|leftrightarrow|equiv|vdash|models)$/;
const PREDICATES = /^(?:[<>]|\\(?:in|notin|not|subset|subseteq|mid))$/;

/**
 * `\wedge` and `\vee` join statements in `x>0\wedge y>0`, and terms in `a\wedge b=-b\wedge a`.
 * `\land` and `\lor` join statements, unless an arrow joins them in turn: `p\land q\to r`.
 */
function readWedges(tokens: Lexeme[]): void {
  const wedges: Lexeme[] = [];
  /** The first relation of each stretch between the wedges. */
  const relations = [''];
  for (const token of tokens) {
    if (token.role === 'infix' && WEDGES.test(token.name)) {
      wedges.push(token);
      relations.push('');
    } else if (isRelation(token)) relations[wedges.length] ||= token.name;
    else if (token.level === Level.colon) relations[wedges.length] = '';
  }
  if (wedges.length === 0) return;
  const present = relations.filter(Boolean);
  const propositional = present.length > 0 && present.every((name) => ARROWS.test(name));
  const startsWithTerm = relations[0] === '' && present[0] === '=';
  wedges.forEach((wedge, index) => {
    const [left, right] = [relations[index]!, relations[index + 1]!];
    const joinsStatements = (left && right && !startsWithTerm) || PREDICATES.test(left);
    if (joinsStatements || (wedge.name.startsWith('\\l') && !propositional)) return;
    wedge.level = wedge.level === Level.and ? Level.product : Level.sum;
  });
}

const RANGES = /^(?:[<>]|\\(?:in|notin|le|ge|ne|subset|subseteq))$/;

function isListed(token: Lexeme): boolean {
  const isStyled = token.role === 'command' && token.arity === 1 && token.name !== '\\sqrt';
  return isVariable(token) || isStyled || token.name === '\\ldots';
}

/** The commas of `x,y\in A` and `k=1,\dots,n` make one side of the relation. */
function readEnumerations(lexemes: Lexeme[], items: number[]): void {
  const item = (k: number): Lexeme => at(lexemes, items[k] ?? -1);
  const isComma = (k: number): boolean => item(k).name === ',' && item(k).level === Level.list;
  const isBoundary = (k: number): boolean =>
    item(k).role === 'end' ||
    item(k).role === 'lead' ||
    item(k).role === 'stop' ||
    (item(k).role === 'infix' && item(k).level <= Level.colon);
  for (let k = 0; k < items.length; k++) {
    if (!isRelation(item(k))) continue;
    const commas: Lexeme[] = [];
    if (item(k).name === '=') {
      let after = k + 1;
      let dots = false;
      for (
        ;
        !isRelation(item(after)) && !item(after).startsClause && item(after).role !== 'quantifier';
        after++
      ) {
        if (isComma(after)) commas.push(item(after));
        else if (isBoundary(after)) break;
        dots ||= item(after).name === '\\ldots' && isComma(after - 1);
      }
      // The last comma may lead on to another statement, as in k=1,\dots,n, x=2.
      const last = isRelation(item(after)) || isComma(after - 1) ? commas.pop() : undefined;
      const dotsLeadOn =
        last && at(lexemes, lexemes.indexOf(last, items[k]) - 1).name === '\\ldots';
      if (!dots || (dotsLeadOn && isRelation(item(after)))) continue;
    } else if (RANGES.test(item(k).name) && isListed(item(k - 1))) {
      let first = k - 1;
      while (isComma(first - 1) && isListed(item(first - 2)) && isBoundary(first - 3)) {
        commas.push(item(first - 1));
        first -= 2;
      }
      // In a_n, n\ge 1 the second part is a condition on the first.
      const isBare = items[k]! - items[k - 1]! === 1;
      const earlier = lexemes.slice(items[first], items[k - 1]);
      if (isBare && earlier.some(({ name }) => name === item(k - 1).name)) continue;
    }
    for (const comma of commas) comma.level = Level.enumeration;
  }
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
