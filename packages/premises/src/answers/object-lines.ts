// Reads a file of questions: JSON Lines, with an object on each.
import { InputError } from '@mathlens/core/errors';
import { isObject, jsonLines } from '@mathlens/corpus/json-lines';
import { readChunks, type TextSource } from '@mathlens/corpus/text';

export interface ObjectLine {
  /** Its file and line, for messages. */
  place: string;
  /** With their names in lower case. */
  fields: Record<string, unknown>;
}

/** All lines, so that a file that is not JSON Lines is refused before any answer. */
export async function objectLines(
  source: TextSource,
  noun: string,
  mend: string,
): Promise<ObjectLine[]> {
  const name = typeof source === 'string' ? source : source.name;
  const lines: ObjectLine[] = [];
  for await (const batch of jsonLines(readChunks(source), name)) {
    for (const { line, value } of batch) {
      const place = `${name}, line ${line}`;
      if (!isObject(value)) throw new InputError(`${place}: not an object. ${mend}`);
      const entries = Object.entries(value).map(([key, one]) => [key.trim().toLowerCase(), one]);
      lines.push({ place, fields: Object.fromEntries(entries) });
    }
  }
  if (lines.length === 0) throw new InputError(`${name} holds no ${noun}. ${mend}`);
  return lines;
}

/** Null counts as left out, and an id may be written as a number. */
export function stringField(
  fields: ObjectLine['fields'],
  name: string,
  { isId }: { isId: boolean },
): string | undefined {
  const value = fields[name.toLowerCase()] ?? undefined;
  if (value === undefined || typeof value === 'string') return value;
  if (typeof value === 'number' && isId) return String(value);
  const shown = JSON.stringify(value).slice(0, 40);
  throw new InputError(`"${name}" holds ${shown}. Write a string there.`);
}
