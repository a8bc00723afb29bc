// Bytes to lines of text, for every file that a user gives.
import { pipeline } from 'node:stream';
import { errorMessage, InputError } from '@mathlens/core/errors';
import AutoDetectDecoderStream from 'autodetect-decoder-stream';
import type { Bytes } from './bytes.ts';

/** Text in pieces that hold whole lines, each ended by `\n` except perhaps the very last. */
export type TextChunks = AsyncIterable<string>;

/** A decoder puts this for bytes that it cannot read. Scraped text may also hold it as it is. */
const replacement = '\uFFFD';
const longestLine = 256 * 2 ** 20;

async function* textOf(bytes: Bytes, name: string): AsyncGenerator<string> {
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
      if (text.includes(replacement) && !holdsReplacement)
        throw new InputError(`${name} holds bytes that do not fit its encoding. Save it in UTF-8.`);
      yield text;
    }
  } catch (error) {
    if (!errorMessage(error).startsWith('Encoding not recognized')) throw error;
    throw new InputError(`${name} is in an encoding that cannot be read. Save it in UTF-8.`);
  }
}

async function* wholeLines(chunks: AsyncIterable<string>, name: string): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    if (chunk.includes('\0')) {
      throw new InputError(
        `${name} is not a text file, or is UTF-16 without a byte-order mark. Save it as text in UTF-8.`,
      );
    }
    // A carriage return at the very end may be half of a line end.
    const end = chunk.lastIndexOf('\n') + 1 || chunk.slice(0, -1).lastIndexOf('\r') + 1;
    if (end > 0) {
      yield pending + chunk.slice(0, end);
      pending = '';
    }
    pending += chunk.slice(end);
    if (pending.length > longestLine) {
      throw new InputError(`${name} has a line of over 256 MB. Save it with one record a line.`);
    }
  }
  if (pending) yield pending;
}

export async function* decode(bytes: Bytes, name: string): AsyncGenerator<string> {
  for await (const lines of wholeLines(textOf(bytes, name), name)) {
    const text = lines.includes('\r') ? lines.replace(/\r\r?\n|\r/g, '\n') : lines;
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
    if (text.length + chunk.length > longestLine) {
      throw new InputError(`${name} is read whole and has over 256 MB. Split it.`);
    }
    text += chunk;
  }
  return text;
}
