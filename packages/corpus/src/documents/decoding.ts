import { isUtf8 } from 'node:buffer';
import { InputError } from '@mathlens/core/errors';
import { peek, type Bytes } from './bytes.ts';

/** Text in pieces that hold whole lines, each ended by `\n` except perhaps the very last. */
export type TextChunks = AsyncIterable<string>;

const lineFeed = 10;
const carriageReturn = 13;
const longestLineBytes = 256 * 2 ** 20;

const byteOrderMarks = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

/** Without a byte-order mark, UTF-16 shows by the zero in one half of most characters. */
function wideEncoding(head: Buffer): (typeof byteOrderMarks)[number][1] | undefined {
  const start = head.toString('hex', 0, 4);
  const marked = byteOrderMarks.find(([mark]) => start.startsWith(mark));
  if (marked) return marked[1];
  const pairs = Math.min(head.length, 1024) >> 1;
  let little = 0;
  let big = 0;
  for (let at = 0; at < 2 * pairs; at += 2) {
    if (head[at] && !head[at + 1]) little++;
    if (!head[at] && head[at + 1]) big++;
  }
  if (little > pairs / 2) return 'utf-16le';
  return big > pairs / 2 ? 'utf-16be' : undefined;
}

async function* widthUndone(bytes: Bytes): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(bytes, 1024);
  const encoding = wideEncoding(Buffer.concat(head));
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
 * Decides line by line, so that files joined from both encodings are read too.
 * Node's own TextDecoder takes Windows-1252 for Latin-1 in some releases.
 */
async function decodeMixed(lines: Buffer): Promise<string> {
  const iconv = (await import('iconv-lite')).default;
  return lines.toString('latin1').replace(/[^\r\n]+/g, (line) => {
    const bytes = Buffer.from(line, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, 'windows-1252');
  });
}

export async function* decode(bytes: Bytes, name: string): AsyncGenerator<string> {
  for await (const lines of wholeLines(widthUndone(bytes), name)) {
    let text = isUtf8(lines) ? lines.toString() : await decodeMixed(lines);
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
