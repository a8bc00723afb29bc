import { errorMessage, InputError } from '@mathlens/core/errors';
import { isInteger, parse } from 'lossless-json';
import { linesOf, type TextChunks } from '../../documents/decoding.ts';

export interface JsonLine {
  line: number;
  value: unknown;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An integer that a number would round is an id in practice, and keeps its digits as a string. */
function parseNumber(digits: string): number | string {
  const value = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(value) ? digits : value;
}

function parseJson(text: string): unknown {
  // JSON.parse is several times faster, and rounds no integer of up to 15 digits.
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

export async function* jsonLines(chunks: TextChunks, name: string): AsyncGenerator<JsonLine[]> {
  let line = 0;
  for await (const chunk of chunks) {
    const batch: JsonLine[] = [];
    for (const text of linesOf(chunk)) {
      line++;
      if (!text.trim()) continue;
      try {
        batch.push({ line, value: parseJson(text.trim()) });
      } catch (error) {
        throw new InputError(
          `${name}, line ${line}: not valid JSON (${errorMessage(error)}). Write one object a line, and double each backslash.`,
        );
      }
    }
    yield batch;
  }
}
