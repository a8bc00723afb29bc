// Splits a formula into its visible tokens, and drops spacing, layout and comments.
import { LatexError } from '../errors.ts';
import { Level, lexeme, plain, takesOption, type Lexeme, type Meaning } from './lexeme.ts';
import {
  commandEnd,
  commentEnd,
  groupEnd,
  isBlank,
  isDigit,
  isLetter,
  matchEnd,
  skipBlanks,
} from './scanning.ts';
import { layoutWithArgument, meanings, spacing } from './vocabulary.ts';
import { findWords, meaningOfWord } from './words.ts';

/**
 * `styled` is the inside of `\mathrm{…}`, `name` that of `\operatorname{…}`, and `box` that of a
 * box that only moves or scales a formula.
 */
type Mode = 'math' | 'styled' | 'name' | 'text' | 'box';

interface Lexer {
  source: string;
  position: number;
  end: number;
  lexemes: Lexeme[];
  space: number;
  mode: Mode;
  /** How many arguments the commands so far still expect, and the mode of the next one. */
  owed: number;
  owedMode: Mode | undefined;
  /** Whether `\xymatrix` has come, and whether an arrow has since the last cell began. */
  inDiagram: boolean;
  inArrow: boolean;
  /** What to go back to at the end of each open brace, option or formula inside text. */
  outer: { closer: string; mode: Mode; owed: number }[];
}

const ASCII = Array.from({ length: 128 }, (_, code) => {
  const text = String.fromCharCode(code);
  const role = isLetter(code) ? 'letter' : 'symbol';
  return meanings.get(text) ?? plain(text, role, role);
});
const SIZE = /^\\(?:m?left|m?right|middle|[bB]igg?[lrm]?)$/;
const EMPTY_BRACES = /\s*\{\s*\}/y;
const FENCE = /\s*(?:[()[\]|]|\\[{}|]|\\[lr](?:angle|[vV]ert|floor|ceil))/y;
const DIAGRAM_OPTIONS = /(?:\s*@[^{}@]{0,30})+(?=\{)/y;
const ARROW_STYLE =
  /(?:\s*@\s*(?:[\d^_]?\{(?:[^{}]|\{[^{}]{0,9}\}){0,30}\}|<[^<>]{0,30}>|\/[^/]{0,30}\/|\([^()]{0,30}\)|[-=.:~]))+/y;
const LABEL_PLACE = /\s*(?:-(?=\s*[{\\\w])|\([\d.]+\)|[<>]+)/y;
const SKIP = /^\\(?:kern|mkern|hskip|mskip|vskip|raise|lower)$/;
const LENGTH = String.raw`\s*[-+]?\s*[\d.]+\s*(?:pt|em|ex|mu|mm|cm|in|px|pc|bp|\\[a-z]+)\s*`;
const DIMENSION = new RegExp(String.raw`${LENGTH}|\s*\{${LENGTH}\}`, 'y');
const ROW_OPTION = new RegExp(String.raw`\*?\s*\[${LENGTH}\]`, 'y');
const OPTION = /\s*\[[^\][]{0,200}\]/y;
const ENVIRONMENT = /\s*\{\s*[A-Za-z]+\s*\*?\s*\}/y;
const WITH_COLUMNS = /\{(?:[a-z]*array|tabular|alignat\*?|alignedat)\}/;
const POSITION = /\s*\[[tbclr]?\]/y;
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

function skip(lexer: Lexer, end: number, width: number): void {
  lexer.position = end;
  lexer.space += width;
}

function emit(lexer: Lexer, end: number, meaning: Meaning, text?: string): Lexeme {
  const start = lexer.position;
  const token = lexeme(text ?? lexer.source.slice(start, end), start, end, meaning);
  token.space = lexer.space;
  token.isArgument = lexer.owed > 0;
  token.index = lexer.lexemes.push(token) - 1;
  lexer.position = end;
  lexer.space = 0;
  if (lexer.owed > 0) lexer.owed--;
  lexer.owed += meaning.arity;
  if (meaning.arity > 0) lexer.owedMode = argumentMode(meaning, lexer.mode);
  else if (lexer.owedMode && meaning.name !== '{') lexer.owedMode = undefined;
  return token;
}

/** The mode in which a command's argument is read, if the command sets one. */
function argumentMode({ role, name }: Meaning, mode: Mode): Mode | undefined {
  if (role === 'script') return undefined;
  if (role === 'text') return 'text';
  if (name === '\\operatorname') return 'name';
  return mode === 'math' && name.startsWith('\\math') ? 'styled' : undefined;
}

function enter(lexer: Lexer, opener: Lexeme, closer: string): void {
  opener.strict = true;
  lexer.outer.push({ closer, mode: lexer.mode, owed: lexer.owed });
  lexer.mode = lexer.owedMode ?? lexer.mode;
  lexer.owed = 0;
  lexer.owedMode = undefined;
}

function leave(lexer: Lexer, end: number, meaning: Meaning): void {
  emit(lexer, end, meaning).strict = true;
  const outer = lexer.outer.pop();
  lexer.mode = outer?.mode ?? 'math';
  lexer.owed = outer?.owed ?? 0;
}

function startsOption({ lexemes, owed }: Lexer): boolean {
  return owed > 0 && takesOption(lexemes.at(-1)!);
}

/** `$`, `\(` or `\)`, which belong in a formula only around mathematics inside text. */
function dollar(lexer: Lexer, end: number): void {
  if (lexer.mode === 'box') skip(lexer, end, 0);
  else if (lexer.outer.at(-1)?.closer === '$') leave(lexer, end, plain('$', 'close', 'bracket'));
  else if (lexer.mode === 'text') {
    enter(lexer, emit(lexer, end, plain('$', 'open', 'bracket')), '$');
    lexer.mode = 'math';
  } else {
    const text = lexer.source.slice(lexer.position, end);
    const mend = text === '$' ? 'write \\$ for money' : 'remove it';
    const problem = `${text} stands inside a formula; give one formula at a time, or ${mend}`;
    throw new LatexError('stray-dollar', lexer.position, problem);
  }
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

function command(lexer: Lexer): void {
  const { source, position } = lexer;
  let end = commandEnd(source, position);
  if (end === position + 1) return skip(lexer, end, 2);
  let text = source.slice(position, end);
  const meaning = meanings.get(text);
  if (meaning) {
    const { name } = meaning;
    if (name === '\\operatorname' && source[skipBlanks(source, end)] === '*') {
      text += '*';
      end = skipBlanks(source, end) + 1;
    } else if (name === '\\mathopen' || name === '\\mathclose') {
      const after = matchEnd(EMPTY_BRACES, source, end);
      // A script after the empty braces stands on them, so it is no second script of what is before.
      if (after > end) return skip(lexer, after, Number(/[_^]/.test(source[after] ?? '')));
      if (matchEnd(FENCE, source, end) > end) return sized(lexer, text, end);
    }
    const inert = lexer.mode === 'text' && meaning.role !== 'text';
    emit(lexer, end, inert ? plain(text, 'word', 'word') : meaning, text);
    if (meaning.level === Level.row && text === '\\\\') {
      lexer.position = matchEnd(ROW_OPTION, source, end);
      lexer.inArrow = false;
    } else if (name === '\\xymatrix') {
      lexer.position = matchEnd(DIAGRAM_OPTIONS, source, end);
      lexer.inDiagram = true;
    } else if (meaning.role === 'switch' && lexer.mode === 'math') lexer.mode = 'styled';
    return;
  }
  const width = spacing.get(text);
  if (width !== undefined) skip(lexer, end, width);
  else if (SIZE.test(text) && lexer.mode !== 'text') sized(lexer, text, end);
  else if (text === '\\begin' || text === '\\end') environment(lexer, text, end);
  else if (layoutWithArgument.has(text) || source.startsWith('\\index{', position)) {
    if (source[end] === '*') end++;
    const after = groupEnd(source, matchEnd(OPTION, source, end), position);
    skip(lexer, after, text.endsWith('space') ? widthOf(source.slice(end, after)) : 0);
    if (text.endsWith('box') && lexer.mode !== 'text') lexer.owedMode = 'box';
  } else if (text === '\\multicolumn' || text === '\\rule') {
    const first = groupEnd(source, matchEnd(OPTION, source, end), position);
    skip(lexer, groupEnd(source, first, position), 0);
  } else if (SKIP.test(text)) {
    const after = matchEnd(DIMENSION, source, end);
    skip(lexer, after, widthOf(source.slice(end, after)));
  } else if (text === '\\bbox') skip(lexer, matchEnd(OPTION, source, end), 0);
  else if (text === '\\ar' && lexer.inDiagram) arrow(lexer, end);
  else if (/^\\[()[\]]$/.test(text)) dollar(lexer, end);
  else emit(lexer, end, plain(text, 'symbol', 'symbol'), text).unknown = true;
}

/** The `\ar` of a diagram. It is said of the whole cell before it, and its style is layout. */
function arrow(lexer: Lexer, end: number): void {
  emit(lexer, end, plain('\\ar', 'symbol', 'command')).startsClause = true;
  lexer.position = matchEnd(ARROW_STYLE, lexer.source, end);
  lexer.inArrow = true;
}

const POINTS = new Map(
  Object.entries({
    pt: 1,
    bp: 1,
    px: 1,
    mu: 0.56,
    mm: 2.85,
    ex: 4.3,
    em: 10,
    pc: 12,
    cm: 28.5,
    in: 72,
  }),
);

/** A length such as `2mm` on the scale of `Lexeme.space`. One that cannot be read counts as wide. */
function widthOf(length: string): number {
  const [, amount, unit] = /^[\s{]*([-+]?[\d.]+)\s*([a-z]{2})/.exec(length) ?? [];
  const points = Number(amount) * (POINTS.get(unit!) ?? NaN);
  return Number.isNaN(points) ? 6 : Math.max(0, Math.round(points * 0.6));
}

/** `\left(`, `\big[` and the like. */
function sized(lexer: Lexer, size: string, after: number): void {
  const { source, position } = lexer;
  const start = skipBlanks(source, after);
  const end = source[start] === '\\' ? commandEnd(source, start) : start + 1;
  const delimiter = source.slice(start, end);
  const meaning = meanings.get(delimiter);
  const opens = size.endsWith('left');
  const strict = opens || size.endsWith('right');
  const isDelimiter =
    meaning &&
    delimiter !== '{' &&
    delimiter !== '}' &&
    (meaning.kind === 'bracket' ||
      /^(?:[.</>]|\\(?:mid|setminus|.*(?:up|down)arrow))$/i.test(meaning.name));
  if (!isDelimiter) {
    // Before anything but a delimiter, \big only sets a size.
    if (!strict) return skip(lexer, after, 0);
    const problem = `${size} needs a bracket after it, such as ${size}${opens ? '\\{' : '\\}'} or ${size}.`;
    throw new LatexError('missing-delimiter', position, problem);
  }
  const token = emit(lexer, end, meaning, size + delimiter);
  const isAngle = meaning.name === '<' || meaning.name === '>';
  if (isAngle) token.name = meaning.name === '<' ? '\\langle' : '\\rangle';
  if (strict || isAngle) {
    token.role = (strict ? opens : meaning.name === '<') ? 'open' : 'close';
    token.kind = 'bracket';
    token.level = 0;
    token.strict = strict;
  } else if (meaning.name === '.') token.role = 'symbol';
  else if (size === '\\middle' && meaning.name === '|') token.name = '\\mid';
  if (token.role !== 'infix') token.level = 0;
}

function environment(lexer: Lexer, command: string, after: number): void {
  const { source, position } = lexer;
  const end = matchEnd(ENVIRONMENT, source, after);
  if (end === after) {
    const problem = `${command} needs a name, as in ${command}{cases}`;
    throw new LatexError('missing-argument', position, problem);
  }
  const name = source.slice(after, end).replace(/\s/g, '');
  const role = command === '\\begin' ? 'open' : 'close';
  emit(lexer, end, plain(command + name, role, 'environment'), command + name).strict = true;
  if (role === 'close') return;
  const hasColumns = WITH_COLUMNS.test(name);
  if (hasColumns || /ed\}|\*\}/.test(name)) lexer.position = matchEnd(POSITION, source, end);
  if (hasColumns && source[skipBlanks(source, lexer.position)] === '{') {
    lexer.position = groupEnd(source, lexer.position, position);
  }
}
