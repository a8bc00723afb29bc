// Parses products by juxtaposition, and each factor with its scripts and arguments.
import { isCall } from './calls.ts';
import { apply, descend, extendAtom, peek, sequence, takeAtom, type Cursor } from './cursor.ts';
import { LatexError } from '../errors.ts';
import {
  at,
  endsOperand,
  Level,
  skipScripts,
  spell,
  startsOperand,
  takesOption,
  type Lexeme,
} from '../lex/lexeme.ts';
import { asName, nameAt } from './names.ts';
import { takeNumber } from './numbers.ts';
import { atDifferential, INTEGRALS } from './differentials.ts';
import type { Atom, Command, Expression, Group, Script, Scripted } from '../tree.ts';
import { meanings } from '../lex/vocabulary.ts';

/** Whether the next token adds a factor to the product before it. */
export function continuesProduct(cursor: Cursor): boolean {
  const token = peek(cursor);
  if (token.role === 'script') return true;
  return (
    startsOperand(token) && !token.startsClause && !(cursor.integrals > 0 && atDifferential(cursor))
  );
}

/** The start of the subscript of the big operator at `index`: the `i=` of `\sum_{i=1}`. */
function boundAt(lexemes: Lexeme[], index: number): string {
  if (at(lexemes, index + 1).name !== '_') return '';
  return spell(lexemes, index + 2, index + (at(lexemes, index + 2).name === '{' ? 5 : 3));
}

/** In `\sum_i a_i\sum_i b_i` the second sum binds the variable again, so the first has ended. */
function bindsAgain(cursor: Cursor): boolean {
  const { lexemes, index, big, bigIndex } = cursor;
  if (big === '' || peek(cursor).name !== big || INTEGRALS.has(big)) return false;
  const bound = boundAt(lexemes, index);
  const isBinding =
    bound.length < 2 ||
    /^\{?(?:[A-Za-z]|\\[a-z]+?)(?:[=}]|\\to|\\rightarrow|\\in|\\geq?|$)/.test(bound);
  return isBinding && bound === boundAt(lexemes, bigIndex);
}

export function parseProduct(cursor: Cursor): Expression | null {
  const { role } = peek(cursor);
  if (role === 'infix' || role === 'stop' || role === 'end') return null;
  const { depth } = cursor;
  const first = parseFactor(cursor);
  const after = peek(cursor).role;
  if (after === 'infix' || after === 'end') return first;
  let factors = [first];
  for (;;) {
    if (peek(cursor).role === 'evaluation') {
      descend(cursor);
      const bar = parseScripts(cursor, takeAtom(cursor));
      factors = [apply('postfix', bar, sequence('product', factors))];
    } else if (continuesProduct(cursor) && !bindsAgain(cursor)) factors.push(parseFactor(cursor));
    else break;
  }
  cursor.depth = depth;
  return sequence('product', factors);
}

/** An operand with its scripts, arguments in brackets and postfix operators. */
export function parseFactor(cursor: Cursor, calls = true): Expression {
  const { depth } = cursor;
  descend(cursor);
  let factor = parsePrimary(cursor);
  for (;;) {
    const token = peek(cursor);
    if (token.role === 'script' || token.role === 'mark') {
      if (startsPrescript(cursor)) break;
      factor = parseScripts(cursor, factor);
    } else if (token.role === 'postfix') factor = apply('postfix', takePostfix(cursor), factor);
    else if (calls && token.role === 'open' && !token.startsClause && isCall(cursor, factor)) {
      factor = apply('call', factor, parseGroup(cursor));
    } else if (token.name === '{' && takesBraces(cursor, factor)) {
      factor = apply('call', factor, parseGroup(cursor));
    } else if (token.role === 'open' && continuesIndices(cursor, factor)) {
      const carrier = parseGroup(cursor);
      factor = { ...scripted(factor, readScripts(cursor), factor.start), carrier };
    } else break;
    descend(cursor);
  }
  cursor.depth = depth;
  return factor;
}

/** A postfix operator. The double factorial is one, with two tokens. */
function takePostfix(cursor: Cursor): Atom {
  const atom = takeAtom(cursor);
  if (atom.name === '!' && peek(cursor).name === '!' && peek(cursor, 1).name !== '!') {
    if (peek(cursor, -2).name === '!') return atom;
    extendAtom(cursor, atom, 1);
    atom.name = '!!';
  }
  return atom;
}

/** An unknown command is taken to own the braces after it: `\inner{a}{b}`. */
function takesBraces(cursor: Cursor, factor: Expression): boolean {
  const { role, partner, startsClause, space } = peek(cursor);
  if (role !== 'open' || startsClause || space > 0 || partner === cursor.index + 1) return false;
  let callee = factor;
  while (
    callee.type === 'call' &&
    callee.operand.type === 'group' &&
    callee.operand.brackets[0] === '{'
  )
    callee = callee.operator;
  if (callee.type !== 'symbol' || callee.spelling) return false;
  return callee.name.startsWith('\\') && !meanings.has(callee.name);
}

function isBase({ role, name, arity, unknown, startsClause }: Lexeme): boolean {
  const isStyled = role === 'command' && arity === 1 && name !== '\\sqrt';
  return !startsClause && (role === 'letter' || role === 'text' || isStyled || unknown);
}

/** Whether the scripts at `index` have something after them to stand before. */
function precedesBase({ lexemes, end }: Cursor, index: number, isCarried = false): boolean {
  const after = skipScripts(lexemes, index, end);
  const base = at(lexemes, after, end);
  return (
    after > index && (isBase(base) || (isCarried && base.role === 'open' && !base.startsClause))
  );
}

/** Whether the scripts at `index` start `_2F_1`, `^nC_r` or `^nP_r`. */
export function startsIndexedName({ lexemes, end }: Cursor, index: number): boolean {
  const base = skipScripts(lexemes, index, end);
  return /^[FCP]$/.test(at(lexemes, base, end).name) && at(lexemes, base + 1, end).name === '_';
}

/** In `a\,_2F_1` the space parts the script from what is before it. */
function startsPrescript(cursor: Cursor): boolean {
  return peek(cursor).space > 0 && startsIndexedName(cursor, cursor.index);
}

/** The `{}` of `R^a{}_b` and `f{}'` only moves the next script to the right. */
function continuesIndices(cursor: Cursor, factor: Expression): boolean {
  const { name, startsClause, space } = peek(cursor);
  if (name !== '{' || peek(cursor, 1).name !== '}' || startsClause) return false;
  const { role } = peek(cursor, 2);
  if ((role !== 'script' && role !== 'mark') || startsIndexedName(cursor, cursor.index + 2))
    return false;
  if (!precedesBase(cursor, cursor.index + 2)) return true;
  return factor.type === 'scripted' && space <= 0 && role === 'script';
}

function parsePrimary(cursor: Cursor): Expression {
  const token = peek(cursor);
  if (token.role === 'number') return takeNumber(cursor);
  if (token.role === 'letter' && token.name !== 'd' && token.name !== '\\Delta')
    return takeAtom(cursor);
  const disguised = cursor.rules.parseDisguised(cursor);
  if (disguised) return disguised;
  switch (token.role) {
    case 'open':
      if (token.name !== '{') return parseGroup(cursor);
      if (token.partner === cursor.index + 1 && precedesBase(cursor, cursor.index + 2, true))
        return parsePrescripts(cursor, parseGroup(cursor));
      return bracesPrescripts(cursor) ? parseBracedPrescripts(cursor) : parseGroup(cursor);
    case 'command':
    case 'text':
      return parseCommand(cursor);
    case 'switch':
      return parseSwitch(cursor);
    case 'function':
    case 'big':
    case 'quantifier':
    case 'prefix':
      return cursor.rules.parseApplication(cursor);
    case 'lead': {
      const words = parseUnit(cursor);
      const statement = cursor.rules.parseExpression(cursor, Level.or);
      return statement ? apply('prefix', words, statement) : words;
    }

    case 'script':
      if (precedesBase(cursor, cursor.index)) return parsePrescripts(cursor);
      return scripted(null, readScripts(cursor), token.start);
    default: {
      if (token.role === 'mark' && precedesBase(cursor, cursor.index))
        return parsePrescripts(cursor);
      if (token.kind === 'command' && token.name === '\\ar') return parseArrow(cursor);
      const atom = takeAtom(cursor);
      while (
        atom.name === '\\cdot' &&
        peek(cursor).name === '\\cdot' &&
        peek(cursor).role === 'symbol'
      ) {
        extendAtom(cursor, atom, 1);
      }
      if (atom.name === '\\cdot' && atom.rest) atom.name = '\\ldots';
      return atom;
    }
  }
}

/** An arrow of a diagram with its direction. Its labels are its scripts. */
function parseArrow(cursor: Cursor): Expression {
  const arrow = takeAtom(cursor);
  const { name, role } = peek(cursor);
  if (name !== '[' || role !== 'open') return arrow;
  const direction = parseGroup(cursor);
  return { ...arrow, type: 'command', end: direction.end, args: [direction] };
}

/** A group, a command with its arguments, or one token. A name such as `\mathrm{Hom}` is one symbol. */
export function parseUnit(cursor: Cursor): Expression {
  const { lexemes, index } = cursor;
  const { arity, partner } = peek(cursor);
  if (arity === 0 && partner < index) return takeAtom(cursor);
  const word = nameAt(lexemes, index);
  const unit = arity > 0 ? parseCommand(cursor) : parseGroup(cursor);
  return word ? asName(word, unit, lexemes, [index, cursor.index]) : unit;
}

export function parseGroup(cursor: Cursor): Group {
  const open = cursor.index;
  const opener = peek(cursor);
  const close = opener.partner;
  const closer = cursor.lexemes[close]!;
  const body = cursor.rules.parseRange(cursor, open + 1, close);
  cursor.index = close + 1;
  const type = opener.kind === 'environment' ? 'environment' : 'group';
  const end = Math.max(closer.end, body?.end ?? 0);
  return {
    type,
    start: opener.start,
    end,
    brackets: [opener.name, closer.name],
    open: opener.index,
    close: closer.index,
    body,
  };
}

/** A TeX argument of `owner`: a group, one token, or a command with its own arguments. */
function parseArgument(cursor: Cursor, owner: Lexeme): Expression {
  const token = peek(cursor);
  const isSeparator = token.role === 'infix' && token.level <= Level.over;
  if (token.role === 'end' || token.role === 'script' || isSeparator) {
    const problem = `${owner.text} lacks an argument; add one in braces`;
    throw new LatexError('missing-argument', owner.start, problem);
  }
  if (token.role !== 'open' && token.arity === 0) return takeAtom(cursor);
  descend(cursor);
  const argument = parseUnit(cursor);
  cursor.depth--;
  return argument;
}

export function parseCommand(cursor: Cursor): Command {
  const command = peek(cursor);
  const { name, start, index: token } = command;
  cursor.index++;
  const isText = command.kind === 'command' && isTextCommand(name) && peek(cursor).name === '{';
  const args = isText ? readWords(cursor) : [];
  const count = command.arity + Number(peek(cursor).text === '[' && takesOption(command));
  while (!isText && args.length < count) args.push(parseArgument(cursor, command));
  return { type: isText ? 'text' : 'command', start, end: args.at(-1)!.end, name, token, args };
}

function isTextCommand(name: string): boolean {
  return meanings.get(name)?.role === 'text';
}

function readWords(cursor: Cursor): Expression[] {
  const parts: Expression[] = [];
  for (const close = peek(cursor).partner; cursor.index <= close;) {
    const { name, role } = peek(cursor);
    parts.push(name === '$' && role === 'open' ? parseGroup(cursor) : takeAtom(cursor));
  }
  return parts;
}

/** `{\rm ab}` sets all of its braces in a style; without braces, `\rm` is taken to mean one factor. */
function parseSwitch(cursor: Cursor): Expression {
  const isFirst = peek(cursor, -1).name === '{';
  const style = takeAtom(cursor);
  const hasOperand = startsOperand(peek(cursor));
  const operand = isFirst
    ? cursor.rules.parseExpression(cursor, Level.builder)
    : hasOperand && parseFactor(cursor, false);
  if (!operand) return style;
  const { start, name, token } = style;
  return { type: 'command', start, end: operand.end, name, token, args: [operand] };
}

function readScripts(cursor: Cursor): Script[] {
  const scripts: Script[] = [];
  let seen = '';
  for (
    let token = peek(cursor);
    token.role === 'script' || token.role === 'mark';
    token = peek(cursor)
  ) {
    const place = token.name === '_' ? 'sub' : 'sup';
    if (token.role === 'mark') {
      scripts.push({ place, marker: null, value: takeAtom(cursor) });
      seen = seen.replace('^', '');
      continue;
    }
    if (scripts.length > 0 && startsPrescript(cursor)) break;
    if (token.space > 0) seen = '';
    if (seen !== '' && seen.includes(token.name)) {
      const problem = `a second ${token.text} stands on the same base; add braces to group them`;
      throw new LatexError('double-script', token.start, problem);
    }
    seen += token.name;
    cursor.index++;
    scripts.push({ place, marker: token.index, value: parseArgument(cursor, token) });
  }
  return scripts;
}

function scripted(base: Expression | null, scripts: Script[], start: number): Scripted {
  const end = Math.max(base?.end ?? 0, scripts.at(-1)!.value.end);
  return { type: 'scripted', start, end, base, scripts };
}

export function parseScripts(cursor: Cursor, base: Expression): Expression {
  const { role } = peek(cursor);
  return role === 'script' || role === 'mark'
    ? scripted(base, readScripts(cursor), base.start)
    : base;
}

/** Whether the braces at the cursor hold only the prescripts of what follows, as in `{^t}A`. */
function bracesPrescripts(cursor: Cursor): boolean {
  const { lexemes, index, end } = cursor;
  const { partner, space } = peek(cursor);
  const before = peek(cursor, -1);
  return (
    partner > index + 1 &&
    skipScripts(lexemes, index + 1, partner) === partner &&
    isBase(at(lexemes, partner + 1, end)) &&
    (space > 0 || before.role === 'open' || !endsOperand(before))
  );
}

function parseBracedPrescripts(cursor: Cursor): Expression {
  const opener = cursor.lexemes[cursor.index++]!;
  const scripts = readPrescripts(cursor);
  const closer = cursor.lexemes[cursor.index++]!;
  const { start, index: open } = opener;
  const carrier: Group = {
    type: 'group',
    start,
    end: closer.end,
    brackets: ['{', '}'],
    open,
    close: closer.index,
    body: null,
  };
  return withPrescripts(cursor, scripts, start, carrier);
}

function readPrescripts(cursor: Cursor): Script[] {
  const scripts: Script[] = [];
  while (peek(cursor).role === 'script' || peek(cursor).role === 'mark') {
    for (const script of readScripts(cursor))
      scripts.push({ ...script, place: `pre${script.place === 'sub' ? 'sub' : 'sup'}` });
  }
  return scripts;
}

function parsePrescripts(cursor: Cursor, carrier?: Group): Expression {
  const { start } = carrier ?? peek(cursor);
  return withPrescripts(cursor, readPrescripts(cursor), start, carrier);
}

function withPrescripts(
  cursor: Cursor,
  scripts: Script[],
  start: number,
  carrier?: Group,
): Expression {
  if (!startsOperand(peek(cursor))) {
    return {
      type: 'scripted',
      start,
      end: scripts.at(-1)!.value.end,
      base: carrier ?? null,
      scripts,
    };
  }
  descend(cursor);
  const base = peek(cursor).role === 'open' ? parseUnit(cursor) : parsePrimary(cursor);
  cursor.depth--;
  return { type: 'scripted', start, end: base.end, base, scripts, carrier };
}
