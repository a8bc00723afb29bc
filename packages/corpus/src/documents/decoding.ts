// Bytes to text, for every file that a user gives. iconv-lite decodes. The encoding is chosen by
// rule, because statistical detectors misjudge short files and those with little but ASCII.
import { isUtf8 } from 'node:buffer';
import { InputError } from '@mathlens/core/errors';
import { peek, type Bytes } from './bytes.ts';

/** Text in pieces that hold whole lines, each ended by `\n` except perhaps the very last. */
export type TextChunks = AsyncIterable<string>;

const lineFeed = 10;
const carriageReturn = 13;
const longestLineBytes = 256 * 2 ** 20;

/** Without a byte-order mark, UTF-16 shows by its zeros. iconv-lite finds the byte order. */
function wideEncoding(head: Buffer): 'utf-16' | 'utf-32' | undefined {
  const start = head.toString('hex', 0, 4);
  if (/^(fffe0000|0000feff)/.test(start)) return 'utf-32';
  const zeros = head.filter((byte) => byte === 0).length;
  return /^(fffe|feff)/.test(start) || zeros > head.length / 4 ? 'utf-16' : undefined;
}

async function* widthUndone(bytes: Bytes): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(bytes, 1024);
  const encoding = wideEncoding(Buffer.concat(head).subarray(0, 1024));
  if (!encoding) return yield* whole;
  const decoder = (await import('iconv-lite')).default.getDecoder(encoding);
  let half = '';
  for await (const chunk of whole) {
    // A chunk may end between the two halves of a surrogate pair.
    const text = half + decoder.write(chunk);
    half = /[\uD800-\uDBFF]/.test(text.slice(-1)) ? text.slice(-1) : '';
    yield Buffer.from(half ? text.slice(0, -1) : text);
  }
  yield Buffer.from(half + (decoder.end() ?? ''));
}

async function* wholeLines(bytes: Bytes, name: string): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if (chunk.includes(0)) {
      throw new InputError(
        `${name} is not a text file: it holds a NUL byte. Save it as text in UTF-8.`,
      );
    }
    // A carriage return at the very end may be half of a line end.
    const end =
      chunk.lastIndexOf(lineFeed) + 1 || chunk.subarray(0, -1).lastIndexOf(carriageReturn) + 1;
    if (end > 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, end)]);
      pending = [];
      size = 0;
    }
    pending.push(chunk.subarray(end));
    size += chunk.length - end;
    if (size > longestLineBytes) {
      throw new InputError(`${name} has a line of over 256 MB. Save it with one record a line.`);
    }
  }
  if (size > 0) yield Buffer.concat(pending);
}

/**
 * A character that only UTF-8 explains. Left out are those that Windows-1252 spells by accident,
 * as in `É”`, `ß“`, `×½` and `é…»`, unless two stand together.
 */
const signOfUtf8 = /[^\0-\x7f\u0240-\u027f\u0500-\u0fff\u8000-\u9fff\ufffd]|[\x80-\ufffc]{2}/;

/**
 * A line is Windows-1252 if it is not UTF-8 and has no sign of it, so a stray byte damages only
 * itself. Node's own TextDecoder takes Windows-1252 for Latin-1 in some releases.
 */
async function decodeByLine(lines: Buffer): Promise<string> {
  const iconv = (await import('iconv-lite')).default;
  return lines.toString('latin1').replace(/[^\r\n]+/g, (line) => {
    const bytes = Buffer.from(line, 'latin1');
    const text = bytes.toString();
    return isUtf8(bytes) || signOfUtf8.test(text) ? text : iconv.decode(bytes, 'windows-1252');
  });
}

export async function* decode(bytes: Bytes, name: string): AsyncGenerator<string> {
  for await (const lines of wholeLines(widthUndone(bytes), name)) {
    let text = isUtf8(lines) ? lines.toString() : await decodeByLine(lines);
    if (text.includes('\r')) text = text.replace(/\r\r?\n|\r/g, '\n');
    // Joined files have a byte-order mark at each seam.
    yield text.includes('\uFEFF') ? text.replace(/^\uFEFF+/gm, '') : text;
  }
}

export function linesOf(chunk: string): string[] {
  const lines = chunk.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export async function joined(chunks: TextChunks, name: string): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    if (text.length + chunk.length > longestLineBytes) {
      throw new InputError(`${name} is read whole and has over 256 MB. Split it.`);
    }
    text += chunk;
  }
  return text;
}
