// Documents that open with the same `\input{preamble}`, as a book's hundred chapters may, start
// from a copy of one reading of it.
import type { OpenFile, SourceFile } from '../files.ts';
import type { Reading } from './reading.ts';

const readings = new WeakMap<OpenFile, Map<string, Reading>>();

export const openingOf = ({ text }: SourceFile): string =>
  /^\\input\{[^{}\\]+\}/.exec(text)?.[0] ?? '';

function copyOf(value: unknown): unknown {
  if (value instanceof Map) return new Map(value);
  if (value instanceof Set) return new Set(value);
  return Array.isArray(value) ? [...value] : value;
}

function copyFor(reading: Reading, root: SourceFile): Reading {
  const copies = Object.entries(reading).map(([key, value]) => [key, copyOf(value)]);
  const withRoot = (files: Set<SourceFile>): Set<SourceFile> =>
    new Set([...files].map((file) => (file === reading.root ? root : file)));
  const [files, included] = [withRoot(reading.files), withRoot(reading.included)];
  return { ...Object.fromEntries(copies), root, files, included };
}

/** `key` holds all but the root that `read` depends on. */
export async function sharedReading(
  root: SourceFile,
  open: OpenFile,
  key: string,
  read: () => Promise<Reading>,
): Promise<Reading> {
  if (!readings.has(open)) readings.set(open, new Map());
  const known = readings.get(open)!.get(key);
  if (known && !known.files.has(root)) return copyFor(known, root);
  const reading = await read();
  const dependsOnRoot =
    reading.problems.length > 0 ||
    [...reading.files].some((file) => file !== root && file.text.includes('\\jobname'));
  if (!dependsOnRoot) readings.get(open)!.set(key, copyFor(reading, root));
  return reading;
}
