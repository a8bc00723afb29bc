// Reads the arguments of LaTeX commands. A reader that finds nothing leaves the cursor where it was.
export interface Cursor {
  readonly text: string;
  at: number;
}

/** An argument may follow on the next line, or after comments, but not after a blank line. */
const gap = /[ \t]*(?:(?:%.*)?\n[ \t]*(?:%.*\n[ \t]*)*)?/y;

/** All that can begin a gap comes no later in ASCII. */
const percent = '%'.charCodeAt(0);

function afterGap({ text, at }: Cursor): number {
  if (text.charCodeAt(at) > percent) return at;
  gap.lastIndex = at;
  return gap.test(text) ? gap.lastIndex : at;
}

/** The match of a sticky pattern at the next thing that is not blank. */
export function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | undefined {
  pattern.lastIndex = afterGap(cursor);
  const match = pattern.exec(cursor.text);
  if (match) cursor.at = pattern.lastIndex;
  return match ?? undefined;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** No argument is longer, so a brace that is never closed costs little. */
const longestArgument = 200_000;
const plainWords = /[^\\%{}\]]*/y;

/** The text from `start` up to the first `closer` outside braces. */
export function readUntil(cursor: Cursor, closer: string, start = cursor.at): string | undefined {
  const { text } = cursor;
  // Most arguments are plain words, such as labels.
  plainWords.lastIndex = start;
  const first =
    closer.length === 1 && '}]'.includes(closer) && plainWords.test(text)
      ? plainWords.lastIndex
      : start;
  const last = Math.min(text.length, start + longestArgument);
  for (let at = first, depth = 0; at < last && depth >= 0; at++) {
    const character = text[at];
    if (depth === 0 && character === closer[0] && text.startsWith(closer, at)) {
      cursor.at = at + closer.length;
      return text.slice(start, at);
    }
    if (character === '\\') at++;
    else if (character === '%') at = lineEnd(text, at);
    else if (character === '{') depth++;
    else if (character === '}') depth--;
  }
  return undefined;
}

function readBetween(cursor: Cursor, opener: string, closer: string): string | undefined {
  const start = afterGap(cursor);
  return cursor.text[start] === opener ? readUntil(cursor, closer, start + 1) : undefined;
}

export const readGroup = (cursor: Cursor): string | undefined => readBetween(cursor, '{', '}');
export const readOption = (cursor: Cursor): string | undefined => readBetween(cursor, '[', ']');
export const readStar = (cursor: Cursor): boolean => take(cursor, /\*/y) !== undefined;

/** A group without its braces, or else one command or character. */
export function readArgument(cursor: Cursor): string | undefined {
  return readGroup(cursor) ?? take(cursor, /\\(?:[A-Za-z@]+|[^])|[^\s{}%]/uy)?.[0];
}

/** In `\\label` and `\%`, what stands at `at` belongs to the backslash before it. */
export function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}

export function withoutComments(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/(\\[A-Za-z]+)%.*\n?[ \t]*|(\\[^])|%.*\n?[ \t]*/g, (_, word, escape) =>
    word ? `${word} ` : (escape ?? ''),
  );
}

/** A label may be broken across lines. */
export const labelOf = (written: string): string =>
  written.includes(' ') || written.includes('\n') ? written.trim().replace(/\s+/g, ' ') : written;

export function listed(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The value of one of `keys` in a list such as `name={Main Theorem}, sibling=lemma`. */
export function valueOf(list: string, ...keys: string[]): string | undefined {
  const key = new RegExp(String.raw`(?:^|,)\s*(?:${keys.join('|')})\s*=`).exec(list);
  if (!key) return undefined;
  const cursor = { text: `${list},`, at: key.index + key[0].length };
  return (readGroup(cursor) ?? readUntil(cursor, ','))?.trim();
}

/** `text` with each of some commands, and the arguments that `rewrite` reads, replaced. */
export function rewritten(
  text: string,
  commands: RegExp,
  rewrite: (cursor: Cursor, match: RegExpExecArray) => string,
): string {
  const cursor = { text, at: 0 };
  let result = '';
  // `rewrite` may search with the same pattern, so its place is set anew each time.
  for (let from = 0; ;) {
    commands.lastIndex = from;
    const match = commands.exec(text);
    if (!match) return result + text.slice(cursor.at);
    from = match.index + 1;
    if (isEscaped(text, match.index)) continue;
    result += text.slice(cursor.at, match.index);
    cursor.at = commands.lastIndex;
    result += rewrite(cursor, match);
    from = cursor.at;
  }
}
