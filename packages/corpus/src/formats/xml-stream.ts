// Feeds XML to a parser a chunk at a time.
import { InputError } from '@mathlens/core/errors';
import { Parser, type Handler } from 'htmlparser2';
import type { TextChunks } from '../documents/decoding.ts';

/** After each chunk, yields what `take` says that the handler has found since the last. */
export async function* parseXml<T>(
  chunks: TextChunks,
  name: string,
  take: () => T,
  handler: Partial<Handler>,
): AsyncGenerator<T> {
  let ended = false;
  function onclosetag(tag: string, isImplied: boolean): void {
    if (ended)
      throw new InputError(`${name} ends before </${tag}>, so it is cut short. Copy it again.`);
    handler.onclosetag?.(tag, isImplied);
  }
  const parser = new Parser({ ...handler, onclosetag }, { xmlMode: true });
  for await (const chunk of chunks) {
    parser.write(chunk);
    yield take();
  }
  ended = true;
  parser.end();
}
