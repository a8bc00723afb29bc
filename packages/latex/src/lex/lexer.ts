// Splits a formula into its visible tokens, and drops spacing, layout and comments.
import { LatexError } from '../errors.ts';
import { Level, plain, takesOption, type Lexeme } from './lexeme.ts';
import { commentEnd, isBlank, isDigit, isLetter, matchEnd } from './scanning.ts';
import { meanings } from './vocabulary.ts';
import { findWords, meaningOfWord } from './words.ts';
import { ARROW_STYLE, command } from './commands.ts';
import { dollar, emit, enter, leave, skip, type Lexer } from './state.ts';

const ASCII = Array.from({ length: 128 }, (_, code) => {
  const text = String.fromCharCode(code);
  const role = isLetter(code) ? 'letter' : 'symbol';
  return meanings.get(text) ?? plain(text, role, role);
});
const LABEL_PLACE = /\s*(?:-(?=\s*[{\\\w])|\([\d.]+\)|[<>]+)/y;
const DOTS = /\.(?:(?:\s|\\[,; ])*\.)+/y;
const SUPERSCRIPTS = /[⁰¹²³⁴-⁹⁺⁻ⁿⁱ]+/y;
const SUBSCRIPTS = /[₀-₉₊₋ₐ-ₜᵢⱼ]+/y;

export function lex(source: string, start: number, end: number): Lexeme[] {
  const lexer: Lexer = {
    source: end < source.length ? source.slice(0, end) : source,
    position: start,
    end,
    lexemes: [],
    space: 0,
    mode: 'math',
    owed: 0,
    owedMode: undefined,
    inDiagram: false,
    inArrow: false,
    outer: [],
  };
  while (lexer.position < end) step(lexer);
  return lexer.lexemes;
}

function step(lexer: Lexer): void {
  const { source, position } = lexer;
  const code = source.charCodeAt(position);
  const comment = code === 37 ? commentEnd(source, position) : position;
  if (comment > position) lexer.position = comment;
  else if (isBlank(code)) lexer.position++;
  else if (code === 64 && lexer.inArrow && matchEnd(ARROW_STYLE, source, position) > position)
    lexer.position = matchEnd(ARROW_STYLE, source, position);
  else if (code === 126) skip(lexer, position + 1, 2);
  else if (code === 92) command(lexer);
  else if (code === 123) enter(lexer, emit(lexer, position + 1, ASCII[code]!), '}');
  else if (code === 125) leave(lexer, position + 1, ASCII[code]!);
  else if (code === 36) dollar(lexer, position + 1);
  else if (code > 127 && nonAscii(lexer)) return;
  else if (lexer.mode === 'text' || (lexer.mode === 'name' && isLetter(code))) word(lexer);
  else if (isLetter(code)) letters(lexer);
  else if (isDigit(code) || code === 46) numberOrDots(lexer);
  else if (code === 91 && startsOption(lexer)) {
    lexer.owed++;
    enter(lexer, emit(lexer, position + 1, ASCII[code]!), ']');
  } else if (code === 93 && lexer.outer.at(-1)?.closer === ']') {
    leave(lexer, position + 1, ASCII[code]!);
  } else if (code < 128) {
    const { role, level } = emit(lexer, position + 1, ASCII[code]!);
    if (level === Level.cell) lexer.inArrow = false;
    else if (lexer.inArrow && role === 'script')
      lexer.position = matchEnd(LABEL_PLACE, source, position + 1);
  } else {
    const text = String.fromCodePoint(source.codePointAt(position)!);
    const role = /\p{L}/u.test(text) ? 'letter' : 'symbol';
    emit(lexer, position + text.length, meanings.get(text) ?? plain(text, role, role));
  }
}

function startsOption({ lexemes, owed }: Lexer): boolean {
  return owed > 0 && takesOption(lexemes.at(-1)!);
}

/** Reads a combining mark or a run of Unicode scripts, if there is one. */
function nonAscii(lexer: Lexer): boolean {
  const { source, position } = lexer;
  const character = String.fromCodePoint(source.codePointAt(position)!);
  if (/\p{Default_Ignorable_Code_Point}|\p{Cf}/u.test(character)) {
    lexer.position += character.length;
    return true;
  }
  if (/\p{M}/u.test(character)) {
    const base = lexer.lexemes.at(-1);
    const problem = 'a combining mark has no character to stand on; remove it';
    if (!base) throw new LatexError('invalid-character', position, problem);
    base.text += character;
    lexer.position += character.length;
    base.end = lexer.position;
    return true;
  }
  if (lexer.mode === 'text') return false;
  const raised = matchEnd(SUPERSCRIPTS, source, position);
  const end = Math.max(raised, matchEnd(SUBSCRIPTS, source, position));
  if (end > position) emit(lexer, end, plain(raised > position ? '^' : '_', 'mark', 'script'));
  return end > position;
}

const WORD = /[^\s\\{}$~%\u2800\p{Cf}\p{Default_Ignorable_Code_Point}]*/uy;
const NAME = /[A-Za-z]*/y;

function word(lexer: Lexer): void {
  const { source, position } = lexer;
  const second = position + (source.codePointAt(position)! > 0xffff ? 2 : 1);
  const end =
    lexer.owed > 0 ? second : matchEnd(lexer.mode === 'text' ? WORD : NAME, source, second);
  emit(lexer, end, plain(source.slice(position, end), 'word', 'word'));
}

const ABBREVIATION = /(?:s\.t|i\.e)\.(?=[\s\\~,])|(?<=[\s~,;:])(?:a\.[es]|i\.o)\.(?![A-Za-z\d(])/y;

/** A run of letters: a token for each, but for words such as the `cos` of `cos x`. */
function letters(lexer: Lexer): void {
  const { source, position } = lexer;
  let end = position + 1;
  if (lexer.owed > 0 || lexer.mode !== 'math') return emitLetters(lexer, end);
  if (
    end < lexer.end &&
    source[end] === '.' &&
    matchEnd(ABBREVIATION, source, position) > position
  ) {
    emit(lexer, position + 4, plain(source.slice(position, position + 3), 'word', 'word'));
    return;
  }
  while (end < lexer.end && isLetter(source.charCodeAt(end))) end++;
  const pieces = end > position + 1 && findWords(source, position, end, lexer.lexemes.at(-1));
  if (!pieces) return emitLetters(lexer, end);
  for (const [index, piece] of pieces.entries()) {
    if (index % 2 === 0) emitLetters(lexer, lexer.position + piece.length);
    else bareWord(lexer, piece);
  }
}

function emitLetters(lexer: Lexer, end: number): void {
  while (lexer.position < end) {
    const meaning = ASCII[lexer.source.charCodeAt(lexer.position)]!;
    emit(lexer, lexer.position + 1, meaning, meaning.name);
  }
}

/** A word of prose or of LaTeX is one token. Any other name keeps a token for each letter. */
function bareWord(lexer: Lexer, word: string): void {
  const meaning = meaningOfWord(word);
  const isName = meaning.kind === 'letter';
  const first = emit(lexer, lexer.position + (isName ? 1 : word.length), meaning);
  if (!isName) return;
  first.tail = [...word.slice(1)].map((letter) =>
    emit(lexer, lexer.position + 1, plain(letter, 'tail', 'letter')),
  );
}

function numberOrDots(lexer: Lexer): void {
  const { source, position } = lexer;
  let end = position;
  if (source[position] === '.') {
    end = matchEnd(DOTS, source, position);
    if (end > position) {
      emit(lexer, end, meanings.get('\\ldots')!, source.slice(position, end).replace(/[^.]/g, ''));
      return;
    }
    const before = lexer.lexemes.at(-1);
    const leads =
      !before || before.role === 'infix' || before.role === 'open' || before.text === '\\$';
    if (!leads || lexer.owed > 0 || !isDigit(source.charCodeAt(position + 1))) {
      emit(lexer, position + 1, ASCII[46]!);
      return;
    }
  }
  if (lexer.owed > 0) end++;
  else {
    while (end < lexer.end && isDigit(source.charCodeAt(end))) end++;
    if (end < lexer.end && source[end] === '.' && isDigit(source.charCodeAt(end + 1))) {
      for (end++; isDigit(source.charCodeAt(end));) end++;
    }
  }
  emit(lexer, end, plain(source.slice(position, end), 'number', 'number'));
}
