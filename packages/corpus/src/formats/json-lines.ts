import { errorMessage, InputError } from '@mathlens/core/errors';
import { linesOf, type TextChunks } from '../documents/decoding.ts';

export interface JsonLine {
  line: number;
  value: unknown;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Puts quotes around the integers that `JSON.parse` would round, which are ids in practice. */
function keepLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (found) =>
    /^-?\d+$/.test(found) && !Number.isSafeInteger(Number(found)) ? `"${found}"` : found,
  );
}

export async function* jsonLines(chunks: TextChunks, name: string): AsyncGenerator<JsonLine[]> {
  let line = 0;
  for await (const chunk of chunks) {
    const batch: JsonLine[] = [];
    for (const text of linesOf(chunk)) {
      line++;
      if (!text.trim()) continue;
      try {
        batch.push({ line, value: JSON.parse(keepLongIntegers(text.trim())) });
      } catch (error) {
        throw new InputError(
          `${name}, line ${line}: not valid JSON (${errorMessage(error)}). Write one object a line, and double each backslash.`,
        );
      }
    }
    yield batch;
  }
}
