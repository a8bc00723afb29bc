import { fileBytes, gunzipped, type Bytes } from './bytes.ts';
import { decode, joined, linesOf, type TextChunks } from './decoding.ts';

/** A file by its path, or a stream such as standard input, with its name for messages. */
export type TextSource = string | { name: string; bytes: Bytes };

const nameOf = (source: TextSource): string => (typeof source === 'string' ? source : source.name);

export function readChunks(source: TextSource): TextChunks {
  const bytes = typeof source === 'string' ? fileBytes(source) : source.bytes;
  return decode(gunzipped(bytes, nameOf(source)), nameOf(source));
}

/**
 * A file's text, however it was saved: gzipped or not, in the encoding that its start suggests.
 * It comes without a byte-order mark and with `\n` for every kind of line end.
 */
export function readText(source: TextSource): Promise<string> {
  return joined(readChunks(source), nameOf(source));
}

/** Streams the lines of what `readText` would give, blank ones too. */
export async function* readLines(source: TextSource): AsyncGenerator<string> {
  for await (const chunk of readChunks(source)) yield* linesOf(chunk);
}
