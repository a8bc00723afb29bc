// Reads what begins with a backslash: a token, or spacing and layout, which are dropped.
import { LatexError } from '../errors.ts';
import { Level, plain } from './lexeme.ts';
import { commandEnd, groupEnd, matchEnd, skipBlanks } from './scanning.ts';
import { layoutWithArgument, meanings, spacing } from './vocabulary.ts';
import { dollar, emit, skip, type Lexer } from './state.ts';

const SIZE = /^\\(?:m?left|m?right|middle|[bB]igg?[lrm]?)$/;
const EMPTY_BRACES = /\s*\{\s*\}/y;
const FENCE = /\s*(?:[()[\]|]|\\[{}|]|\\[lr](?:angle|[vV]ert|floor|ceil))/y;
const DIAGRAM_OPTIONS = /(?:\s*@[^{}@]{0,30})+(?=\{)/y;
export const ARROW_STYLE =
  /(?:\s*@\s*(?:[\d^_]?\{(?:[^{}]|\{[^{}]{0,9}\}){0,30}\}|<[^<>]{0,30}>|\/[^/]{0,30}\/|\([^()]{0,30}\)|[-=.:~]))+/y;
const SKIP = /^\\(?:kern|mkern|hskip|mskip|vskip|raise|lower)$/;
const LENGTH = String.raw`\s*[-+]?\s*[\d.]+\s*(?:pt|em|ex|mu|mm|cm|in|px|pc|bp|\\[a-z]+)\s*`;
const DIMENSION = new RegExp(String.raw`${LENGTH}|\s*\{${LENGTH}\}`, 'y');
const ROW_OPTION = new RegExp(String.raw`\*?\s*\[${LENGTH}\]`, 'y');
const OPTION = /\s*\[[^\][]{0,200}\]/y;
const ENVIRONMENT = /\s*\{\s*[A-Za-z]+\s*\*?\s*\}/y;
const WITH_COLUMNS = /\{(?:[a-z]*array|tabular|alignat\*?|alignedat)\}/;
const POSITION = /\s*\[[tbclr]?\]/y;

export function command(lexer: Lexer): void {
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
