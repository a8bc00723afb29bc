// Tells bars and angle signs that are brackets, as in `|x|`, from those that are operators.
import { pair, unclosed } from './brackets.ts';
import { areAkin } from './items.ts';
import {
  at,
  isSign,
  isVariable,
  Level,
  makeInfix,
  skipAtom,
  startsOperand,
  type Lexeme,
} from '../../lex/lexeme.ts';

/** A bar or `<` that may open a group. It is `sure` if an operand was expected where it stands. */
interface Candidate {
  index: number;
  sure: boolean;
  isAngle: boolean;
}

function wantsOperand({ role }: Lexeme): boolean {
  return (
    role === 'infix' ||
    role === 'function' ||
    role === 'big' ||
    role === 'prefix' ||
    role === 'quantifier'
  );
}

/** A bar without a partner: evaluation, divisibility or a condition. */
function settle(lexemes: Lexeme[], { index, sure }: Candidate, end: number): void {
  const token = lexemes[index]!;
  if (token.role !== 'bar') return;
  const next = at(lexemes, index + 1, end);
  const before = at(lexemes, index - 1);
  const doubled = before.kind === 'bracket' && before.name === token.name && before.role !== 'open';
  if (sure && token.name !== '\\mid' && startsOperand(next) && next.role !== 'bar' && !doubled) {
    const restricts = before.name === '{' && at(lexemes, index - 2).name === '_';
    if (before.level !== Level.list && before.level !== Level.cell && !restricts)
      throw unclosed(token);
  }
  if (next.role === 'script' && !sure) token.role = 'evaluation';
  else {
    token.role = 'infix';
    token.level = Level.relation;
  }
}

/** Settles the last candidates, for as long as they pass the test. */
function dropWhile(
  lexemes: Lexeme[],
  open: Candidate[],
  end: number,
  test: (candidate: Candidate) => boolean,
): void {
  while (open.length > 0 && test(open.at(-1)!)) settle(lexemes, open.pop()!, end);
}

/**
 * Whether the terms between bars divide one another, as in `p|q|r`, and hold no absolute value,
 * as `k|x|t` does. `terms` has the first token of each.
 */
function isChain(terms: Lexeme[]): boolean {
  const [first, second, third] = terms as [Lexeme, Lexeme, Lexeme];
  if (terms.some(({ name }) => name === '\\ldots'))
    return second.name === first.name || second.name === '\\ldots' || third.name === '\\ldots';
  if (terms.every(({ role }) => role === 'number')) return true;
  if (!terms.every(isVariable)) return false;
  if (
    terms.length % 2 === 0 ||
    (areAkin(first.name, second.name) && areAkin(second.name, third.name))
  )
    return true;
  return terms.every(({ name }) => /^[a-eg-r]$/.test(name));
}

/** Finds the chains of divisibility, each of which is a statement of its own. */
function readChains(lexemes: Lexeme[], start: number, end: number): void {
  const isExponent = at(lexemes, start - 2).name === '^';
  let bars: Lexeme[] = [];
  let terms: Lexeme[] = [];
  let isPossible = !isExponent;
  for (
    let index = start;
    index <= end;
    index = index < end ? skipAtom(lexemes, index, end) : end + 1
  ) {
    const token = at(lexemes, index, end);
    const { role, level, name } = token;
    if (role === 'end' || (role === 'infix' && level <= Level.colon) || name === '.') {
      if (isPossible && bars.length > 1 && terms.length > bars.length && isChain(terms))
        for (const bar of bars) makeInfix(bar, Level.relation);
      [bars, terms, isPossible] = [[], [], !isExponent];
    } else if (role === 'bar')
      isPossible &&= token.text === '|' && bars.push(token) === terms.length;
    else if (role === 'infix' || role === 'function' || role === 'big') isPossible = false;
    else if (terms.length === bars.length) terms.push(token);
  }
}

/** Decides which of the bars, `<` and `>` directly within `start..end` are brackets. */
export function pairBars(lexemes: Lexeme[], start: number, end: number): void {
  const open: Candidate[] = [];
  const inAngles = at(lexemes, start - 1).name === '\\langle' && !hasComma(lexemes, start, end);
  if (at(lexemes, start - 1).name !== '\\langle' && at(lexemes, start - 1).name !== '\\{')
    readChains(lexemes, start, end);
  let due = true;
  let lastClosed = -1;

  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    const token = lexemes[index]!;
    const next = at(lexemes, index + 1, end);
    const operandFollows = startsOperand(next) || isSign(next);
    const top = open.at(-1);
    const opener = at(lexemes, top?.index ?? -1);
    const holdsOnlyDot = top?.index === index - 2 && at(lexemes, index - 1).level === Level.product;
    if (token.role === 'bar' && at(lexemes, index - 1).name === '\\not') {
      makeInfix(token, Level.relation);
      due = true;
    } else if (token.role === 'bar') {
      if (top && top.isAngle && !top.sure) open.pop();
      const match = open.at(-1);
      const closes =
        match &&
        lexemes[match.index]!.name === token.name &&
        !(operandFollows && /\\l[vV]ert|gl/.test(token.text)) &&
        (!due || !operandFollows || holdsOnlyDot || /\\r[vV]ert|gr/.test(token.text)) &&
        (match.sure || !(inAngles || (token.name === '\\mid' && operandFollows)));
      if (closes && match.index === index - 1 && lastClosed >= 0 && !match.sure) {
        // In |a-2|b|| the second bar was no closer after all.
        pair(lexemes, lexemes[lastClosed]!.partner, index);
        pair(lexemes, lastClosed, open.pop()!.index);
        lastClosed = -1;
        due = false;
      } else if (closes && match.index < index - 1) {
        pair(lexemes, open.pop()!.index, index);
        lastClosed = startsOperand(next) && next.role !== 'bar' ? index : -1;
        due = false;
      } else if (!due && next.role === 'script')
        settle(lexemes, { index, sure: false, isAngle: false }, end);
      else {
        open.push({ index, sure: due, isAngle: false });
        due = true;
      }
    } else if (
      token.name === '>' &&
      top &&
      (!due || holdsOnlyDot || at(lexemes, index - 1).level === Level.product) &&
      closesAngle(top, opener, next)
    ) {
      pair(lexemes, open.pop()!.index, index);
      due = false;
      lastClosed = -1;
    } else if (token.role !== 'script' && token.role !== 'mark') {
      if (
        token.name === '>' &&
        !due &&
        open.length > 1 &&
        open.at(-2)!.sure &&
        open.at(-2)!.isAngle
      ) {
        settle(lexemes, open.pop()!, end);
        pair(lexemes, open.pop()!.index, index);
        continue;
      }
      if (token.role === 'text' && lexemes[index + 1]?.partner !== index + 3)
        dropWhile(lexemes, open, end, (c) => !c.sure);
      if (token.role === 'infix' && token.level <= Level.relation) {
        lastClosed = -1;
        const isWedge = token.name === '\\wedge' || token.name === '\\vee';
        if (token.level <= Level.cell) dropWhile(lexemes, open, end, () => true);
        else if (token.level === Level.list || isWedge)
          dropWhile(lexemes, open, end, (c) => !c.sure && !c.isAngle);
        else if (!(token.name === '<' && due) && token.level !== Level.over) {
          const isIndex = token.name === ':' && !due && at(lexemes, index + 2, end).role === 'bar';
          if (!isIndex) dropWhile(lexemes, open, end, (c) => !c.sure || c.isAngle);
        }
        if (token.name === '<' && at(lexemes, index - 1).name !== '<')
          open.push({ index, sure: due, isAngle: true });
      }
      // A dot with nothing before it stands for an argument, as in P(\cdot|B).
      due = wantsOperand(token) && !(due && token.level === Level.product && next.role === 'bar');
    }
  }
  dropWhile(lexemes, open, end, () => true);
}

/** Whether a `>` ends `<a,b>` or the ket `|a>`. */
function closesAngle(candidate: Candidate, opener: Lexeme, next: Lexeme): boolean {
  if (opener.name === '<' && candidate.sure) return true;
  return (
    (opener.name === '<' || (opener.name === '|' && candidate.sure)) &&
    !startsOperand(next) &&
    !isSign(next)
  );
}

function hasComma(lexemes: Lexeme[], start: number, end: number): boolean {
  for (let index = start; index < end; index = skipAtom(lexemes, index, end)) {
    if (lexemes[index]!.name === ',') return true;
  }
  return false;
}
