// Parses what TeX takes as one unit: a group, a token, or a command with its arguments.
import { descend, peek, takeAtom, type Cursor } from './cursor.ts';
import { LatexError } from '../errors.ts';
import { Level, takesOption, type Lexeme } from '../lex/lexeme.ts';
import { asName, nameAt } from './names.ts';
import type { Command, Expression, Group } from '../tree.ts';
import { meanings } from '../lex/vocabulary.ts';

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
export function parseArgument(cursor: Cursor, owner: Lexeme): Expression {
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
