import { fileBytes, decompressed, type Bytes } from './bytes.ts';
import { decode, joined, linesOf, type LineOptions, type TextChunks } from './decoding.ts';

/** A file by its path, or a stream such as standard input, with its name for messages. */
export type TextSource = string | { name: string; bytes: Bytes };

const nameOf = (source: TextSource): string => (typeof source === 'string' ? source : source.name);

export function readChunks(source: TextSource, options?: LineOptions): TextChunks {
  const bytes = typeof source === 'string' ? fileBytes(source) : source.bytes;
  return decode(decompressed(bytes, nameOf(source)), nameOf(source), options);
}

/**
 * A file's text, however it was saved: compressed or not, in the encoding that its start suggests.
 * It comes without a byte-order mark and with `\n` for every kind of line end.
 */
export function readText(source: TextSource): Promise<string> {
  return joined(readChunks(source), nameOf(source));
}

/** Streams the lines of what `readText` would give, blank ones too. */
export async function* readLines(
  source: TextSource,
  options?: LineOptions,
): AsyncGenerator<string> {
  for await (const chunk of readChunks(source, options)) yield* linesOf(chunk);
}
