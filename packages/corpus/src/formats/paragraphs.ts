import type { TextChunks } from '../documents/decoding.ts';

/** Joins and cuts chunks so that each ends at a blank line, unless none comes for 16 MB. */
export async function* wholeParagraphs(chunks: TextChunks): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    const blank = chunk.lastIndexOf('\n\n');
    if (blank < 0 && pending.length < 2 ** 24) {
      pending += chunk;
      continue;
    }
    const end = blank < 0 ? chunk.length : blank + 2;
    yield pending + chunk.slice(0, end);
    pending = chunk.slice(end);
  }
  if (pending) yield pending;
}
