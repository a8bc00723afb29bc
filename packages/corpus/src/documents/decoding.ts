// Bytes to lines of text, for every file that a user gives.
import { pipeline } from 'node:stream';
import { errorMessage, InputError } from '@mathlens/core/errors';
import AutoDetectDecoderStream from 'autodetect-decoder-stream';
import type { Bytes } from './bytes.ts';
import { withLineFeeds } from './line-ends.ts';

/** Text in pieces that hold whole lines, each ended by `\n` except perhaps the very last. */
export type TextChunks = AsyncIterable<string>;

/** A decoder puts this for bytes that it cannot read. Scraped text may also hold it as it is. */
const replacement = '\uFFFD';
const longestLine = 256 * 2 ** 20;

const unclearEncoding = (name: string): InputError =>
  new InputError(`The encoding of ${name} is unclear. Save it in UTF-8 with a byte-order mark.`);

/**
 * The decoder's guesses of other code pages are mostly wrong, and one may even beat valid UTF-8.
 * A terminal's control codes make it rule out UTF-8.
 */
function isTrusted(decoder: object, text: string): boolean {
  const encoding = String(Reflect.get(decoder, '_detectedEncoding'));
  if (encoding !== 'windows-1252') return /^utf/i.test(encoding);
  return !['\x0e', '\x0f', '\x1b'].some((code) => text.includes(code));
}

/** The text in pieces that may end anywhere. */
export async function* textOf(bytes: Bytes, name: string): AsyncGenerator<string> {
  const decoder = new AutoDetectDecoderStream({ consumeSize: 2 ** 16 });
  let holdsReplacement = false;
  async function* watched(): AsyncGenerator<Buffer> {
    for await (const chunk of bytes) {
      holdsReplacement ||= chunk.includes(replacement);
      yield chunk;
    }
  }
  try {
    // A failure of any stream surfaces in the iteration.
    for await (const text of pipeline(watched(), decoder, () => {})) {
      if (text.includes('\0')) {
        throw new InputError(
          `${name} is not a text file, or is UTF-16 without a byte-order mark. Unpack it, or save it as text in UTF-8.`,
        );
      }
      if (!isTrusted(decoder, text)) throw unclearEncoding(name);
      if (text.includes(replacement) && !holdsReplacement)
        throw new InputError(`${name} holds bytes that do not fit its encoding. Save it in UTF-8.`);
      yield text;
    }
  } catch (error) {
    if (!errorMessage(error).startsWith('Encoding not recognized')) throw error;
    throw unclearEncoding(name);
  }
}

export interface LineOptions {
  /** If given, a long line is never held. It is read as a blank one, and this is told. */
  onLongLine?: () => void;
  /** The length from which a line is long. By default 8 MB. */
  longLine?: number;
}

export async function* wholeLines(
  pieces: AsyncIterable<string>,
  name: string,
  { onLongLine, longLine = 8 * 2 ** 20 }: LineOptions = {},
): AsyncGenerator<string> {
  let pending = '';
  let isDropping = false;
  for await (let piece of pieces) {
    if (isDropping) {
      const lineEnd = piece.search(/[\r\n]/);
      if (lineEnd < 0) continue;
      [piece, isDropping] = [piece.slice(lineEnd), false];
    }
    // A carriage return at the very end may be half of a line end.
    const end = piece.lastIndexOf('\n') + 1 || piece.slice(0, -1).lastIndexOf('\r') + 1;
    if (end > 0) {
      yield withLineFeeds(pending + piece.slice(0, end));
      pending = '';
    }
    pending += piece.slice(end);
    if (onLongLine && pending.length > longLine && !piece.endsWith('\r')) {
      onLongLine();
      [pending, isDropping] = ['', true];
    } else if (pending.length > longestLine) {
      throw new InputError(`${name} has a line of over 256 MB. Save it with one record a line.`);
    }
  }
  if (pending) yield withLineFeeds(pending);
}

export function decode(bytes: Bytes, name: string, options?: LineOptions): AsyncGenerator<string> {
  return wholeLines(textOf(bytes, name), name, options);
}

export function linesOf(chunk: string): string[] {
  const lines = chunk.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export async function joined(chunks: TextChunks, name: string): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    if (text.length + chunk.length > longestLine) {
      throw new InputError(`${name} is read whole and has over 256 MB. Split it.`);
    }
    text += chunk;
  }
  return text;
}
