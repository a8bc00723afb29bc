import { fileBytes, gunzipped } from './bytes.ts';
import { decode, joined, linesOf } from './decoding.ts';

/**
 * A file's text, however it was saved: gzipped or not, in UTF-8, UTF-16, UTF-32 or Windows-1252.
 * It comes without a byte-order mark and with `\n` for every kind of line end.
 */
export function readText(path: string): Promise<string> {
  return joined(decode(gunzipped(fileBytes(path), path), path), path);
}

/** Streams the lines of what `readText` would give, blank ones too. */
export async function* readLines(path: string): AsyncGenerator<string> {
  for await (const chunk of decode(gunzipped(fileBytes(path), path), path)) yield* linesOf(chunk);
}
