// Finds where commands, groups, arguments and comments end in LaTeX source.
import { LatexError } from '../errors.ts';

export function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90);
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

const BLANK = /[\s\u2800\p{Cf}\p{Default_Ignorable_Code_Point}]/u;

/** White space and characters without width. */
export function isBlank(code: number): boolean {
  return code <= 32 || (code > 127 && BLANK.test(String.fromCharCode(code)));
}

export function skipBlanks(source: string, position: number): number {
  while (position < source.length && isBlank(source.charCodeAt(position))) position++;
  return position;
}

/** Where a sticky pattern's match at `position` ends; `position` itself if there is none. */
export function matchEnd(pattern: RegExp, source: string, position: number): number {
  pattern.lastIndex = position;
  return pattern.test(source) ? pattern.lastIndex : position;
}

/** The end of the command whose backslash is at `position`. A blank after it is not included. */
export function commandEnd(source: string, position: number): number {
  let end = position + 1;
  while (end < source.length && isLetter(source.charCodeAt(end))) end++;
  if (end > position + 1 || end === source.length || isBlank(source.charCodeAt(end))) return end;
  return source.codePointAt(end)! > 0xffff ? end : end + 1;
}

const REMARK = /%+\s*\p{L}{2}/uy;

/**
 * The end of the comment that starts at a `%`, or `position` if it is a percent sign. Formulas
 * from the web hold `50%` and `a % b`, so on the last line only words make a comment.
 */
export function commentEnd(source: string, position: number): number {
  const lineEnd = source.indexOf('\n', position);
  const before = source.charCodeAt(position - 1);
  if (isDigit(before) && !/[\r\n]/.test(source[position + 1] ?? '')) return position;
  if (lineEnd >= 0) return lineEnd;
  const apart = position === 0 || isBlank(before);
  return apart && source[position - 1] !== '%' && matchEnd(REMARK, source, position) > position
    ? source.length
    : position;
}

/** The end of the TeX argument at `position`, which belongs to the command at `owner`. */
export function groupEnd(source: string, position: number, owner: number): number {
  const start = skipBlanks(source, position);
  if (start >= source.length || source[start] === '}') {
    const name = source.slice(owner, commandEnd(source, owner));
    throw new LatexError('missing-argument', owner, `${name} lacks an argument; add one in braces`);
  }
  if (source[start] === '\\') return commandEnd(source, start);
  if (source[start] !== '{') return start + (source.codePointAt(start)! > 0xffff ? 2 : 1);
  for (let index = start, depth = 0; index < source.length; index++) {
    const character = source[index];
    if (character === '\\') index++;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  throw new LatexError('unclosed-bracket', start, '{ is never closed; add }');
}
