// The files of a LaTeX project, each read once, and places in them.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { openingError } from '../bytes.ts';
import { readText } from '../text.ts';

export interface SourceFile {
  /** As the user named it, or as reached from there. */
  path: string;
  text: string;
  /** It comes with mathlens, and its path is only a name. */
  isBuiltIn?: boolean;
}

/** The file at a path, if there is one. The same file always gives the same object. */
export type OpenFile = (path: string) => Promise<SourceFile | undefined>;

export interface Place {
  path: string;
  line: number;
}

/** Something in the source that could not be used. */
export interface Problem extends Place {
  kind:
    | 'missing file'
    | 'unreadable package'
    | 'include cycle'
    | 'unclosed environment'
    | 'endless macro';
  /** What is wrong and how to mend it, worded to follow the place. */
  message: string;
  /** Statements may be lost by it, or be wrong. */
  serious: boolean;
}

export const isRoot = ({ text }: SourceFile): boolean =>
  /^[^%\n]*?\\(?:document(?:class|style)\b|begin\s*\{document\})/m.test(text);

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // The name is the document's, and may be none that the system allows.
    return false;
  }
}

/** `known` has been read already. */
export function filesOnDisk(...known: SourceFile[]): OpenFile {
  const opened = new Map<string, SourceFile | undefined>(
    known.map((file) => [resolve(file.path), file]),
  );
  return async (path) => {
    const key = resolve(path);
    try {
      if (!opened.has(key))
        opened.set(key, isFile(path) ? { path, text: await readText(path) } : undefined);
    } catch (error) {
      throw openingError(path, error);
    }
    return opened.get(key);
  };
}

/** Opens the files of an archive, by their resolved paths, and never one on disk. */
export function filesAmong(
  contents: ReadonlyMap<string, Buffer>,
  ...known: SourceFile[]
): OpenFile {
  const opened = new Map(known.map((file) => [resolve(file.path), file]));
  return async (path) => {
    const key = resolve(path);
    const bytes = contents.get(key);
    if (bytes && !opened.has(key)) {
      const text = await readText({ name: path, bytes: Readable.from([bytes]) });
      opened.set(key, { path, text });
    }
    return opened.get(key);
  };
}

/** The position of the last of the ascending `offsets` that is at most `offset`. */
export function lastUpTo(offsets: readonly number[], offset: number): number {
  let [low, high] = [0, offsets.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsets[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

const lineStarts = new WeakMap<SourceFile, number[]>();

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1))
    starts.push(end + 1);
  return starts;
}

export function placeIn(file: SourceFile, offset: number): Place {
  let starts = lineStarts.get(file);
  if (!starts) lineStarts.set(file, (starts = lineStartsOf(file.text)));
  return { path: file.path, line: lastUpTo(starts, offset) + 1 };
}
