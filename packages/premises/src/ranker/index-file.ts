// Writes and reads `index.json`, which holds a library, its terms and its trained ranker.
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import { checkOverwrite, type OverwriteOptions } from '@mathlens/core/overwriting';
import { checkFormat, readJson, writeStored } from '@mathlens/core/stored';
import { existsSync } from 'node:fs';
import type { Tree } from './boosting.ts';
import type { Column } from './columns.ts';
import { fromVersion1, restoreRanker, storeRanker, type StoredRanker } from './stored-ranker.ts';
import { spaceOf, type Space } from './space.ts';
import type { Citations, Statement } from '../library/task.ts';
import type { TermCounts } from './term-index.ts';
import { eachView, type Views } from './terms.ts';

/** A trained ranker with its library. Only `statements` is meant to be read from outside. */
export interface PremiseIndex {
  statements: readonly Statement[];
  space: Space;
  /** What the blend sums, and what the trees number. They are those that it was trained with. */
  columns: readonly Column[];
  trees: Tree[];
}

const format = { format: 'mathlens-premise-index', version: 2 };

/** Arrays are little-endian bytes in base64. */
type StoredCounts = Record<Exclude<keyof TermCounts, 'terms'>, string> & { terms: string[] };

interface StoredLibrary {
  statements: readonly Statement[];
  citations: Citations;
  views: Views<StoredCounts>;
}

function encode(array: Int32Array | Uint8Array): string {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('base64');
}

/** A copy, because a small Buffer may start anywhere in a shared pool. */
function decode(text: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(text, 'base64')).buffer;
}

/** Refuses a folder in which `writeIndex` would replace a user's file. */
export function checkIndexFolder(folder: string, options?: OverwriteOptions): void {
  checkOverwrite([join(folder, 'index.json')], options);
}

export async function writeIndex(
  folder: string,
  { statements, space, columns, trees }: PremiseIndex,
  options?: OverwriteOptions,
): Promise<void> {
  checkIndexFolder(folder, options);
  const views = eachView((view) => {
    const { terms, starts, ids, counts } = space.views[view];
    return { terms, starts: encode(starts), ids: encode(ids), counts: encode(counts) };
  });
  const content = JSON.stringify({
    statements,
    citations: space.citations,
    views,
    ...storeRanker({ columns, trees }),
  } satisfies StoredLibrary & StoredRanker);
  // The content is a string so that its checksum covers the very bytes that are parsed.
  await writeStored(join(folder, 'index.json'), format, { sha256: sha256(content), content });
}

export async function readIndex(folder: string): Promise<PremiseIndex> {
  const path = join(folder, 'index.json');
  const mend = 'Make one with "mathlens premises train", and name the folder that it wrote.';
  if (!existsSync(path)) throw new InputError(`${folder} holds no premise index. ${mend}`);
  const stored = (await readJson(path)) as Partial<
    Record<'version' | 'sha256' | 'content', unknown>
  >;
  checkFormat(path, stored, format, { oldest: 1 });
  if (typeof stored.content !== 'string' || sha256(stored.content) !== stored.sha256) {
    throw new InputError(`${path} is damaged or was edited. ${mend}`);
  }
  const content = JSON.parse(stored.content);
  const { statements, citations, views } = content as StoredLibrary;
  const ranker: StoredRanker = Number(stored.version) === 1 ? fromVersion1(content.trees) : content;
  const { columns, trees } = restoreRanker(path, ranker);
  const counts = eachView((view): TermCounts => {
    const { terms, starts, ids, counts } = views[view];
    return {
      terms,
      starts: new Int32Array(decode(starts)),
      ids: new Int32Array(decode(ids)),
      counts: new Uint8Array(decode(counts)),
    };
  });
  return { statements, space: spaceOf({ statements, citations }, counts), columns, trees };
}
