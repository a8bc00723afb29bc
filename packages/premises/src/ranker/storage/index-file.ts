// Writes and reads `index.json`, which holds a library, its terms and its trained ranker.
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { checkOverwrite, type OverwriteOptions } from '@mathlens/core/overwriting';
import { withPathsMapped } from '../../library/origin.ts';
import { conjecturesOf, type Library, type Statement } from '../../library/task.ts';
import { readChecked, writeChecked } from './checked-json.ts';
import type { Ranker } from '../ranker.ts';
import { withFoldersMapped, type EncoderRecord } from '../sentence-encoder.ts';
import { spaceOf, type Space } from '../space.ts';
import { fromVersion1, restoreRanker, storeRanker, type StoredRanker } from './stored-ranker.ts';
import type { TermCounts } from '../terms/term-counts.ts';
import { eachView, type Views } from '../terms/terms.ts';

/** A trained ranker with its library. Only `statements` is meant to be read from outside. */
export interface PremiseIndex extends Ranker {
  statements: readonly Statement[];
  space: Space;
  /** How many statements with premises the library had when the trees were fitted. */
  trainedOn: number;
  encoder?: EncoderRecord;
}

/** Version 2 names the ranker's columns. Version 3 adds all that is optional below. */
const format = { format: 'mathlens-premise-index', version: 3 };

/** Arrays are little-endian bytes in base64. */
type StoredCounts = Record<Exclude<keyof TermCounts, 'terms'>, string> & {
  terms: string[];
  /** Set if the ids have two bytes each, and not four. */
  shortIds?: true;
};

/** Paths are relative to the index's folder, so that a project can be moved or cloned with it. */
interface StoredLibrary extends Omit<Library, 'embeddings'> {
  views: Views<StoredCounts>;
  embeddings?: { width: number; vectors: string };
  encoder?: EncoderRecord;
  trainedOn?: number;
}

function encode(array: ArrayBufferView): string {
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
  index: PremiseIndex,
  options?: OverwriteOptions,
): Promise<void> {
  checkIndexFolder(folder, options);
  const { statements, space, encoder, trainedOn } = index;
  const { citations, ordered, references, macros, embeddings, origin } = space;
  const fromHere = (path: string): string => `./${relative(folder, path).replaceAll(sep, '/')}`;
  const views = eachView((view) => {
    const { terms, starts, ids, counts } = space.counts[view];
    const shortIds = terms.length <= 2 ** 16 || undefined;
    const stored = encode(shortIds ? new Uint16Array(ids) : ids);
    return { terms, starts: encode(starts), ids: stored, shortIds, counts: encode(counts) };
  });
  await writeChecked(join(folder, 'index.json'), format, {
    ...{ statements, citations, ordered, references, macros, views, trainedOn },
    origin: origin && withPathsMapped(origin, fromHere),
    embeddings: embeddings && { ...embeddings, vectors: encode(embeddings.vectors) },
    encoder: encoder && withFoldersMapped(encoder, fromHere),
    ...storeRanker(index),
  } satisfies StoredLibrary & StoredRanker);
}

function restoreSpace(stored: StoredLibrary, located: (path: string) => string): Space {
  const { statements, citations, ordered, references, macros, views, embeddings, origin } = stored;
  const counts = eachView((view): TermCounts => {
    const { terms, starts, ids, shortIds, counts } = views[view];
    return {
      terms,
      starts: new Int32Array(decode(starts)),
      ids: shortIds ? new Int32Array(new Uint16Array(decode(ids))) : new Int32Array(decode(ids)),
      counts: new Uint8Array(decode(counts)),
    };
  });
  const library: Library = {
    ...{ statements, citations, ordered, references, macros },
    origin: origin && withPathsMapped(origin, located),
    embeddings: embeddings && {
      ...embeddings,
      vectors: new Float32Array(decode(embeddings.vectors)),
    },
  };
  return spaceOf(library, counts);
}

export async function readIndex(folder: string): Promise<PremiseIndex> {
  const path = join(folder, 'index.json');
  const mend = 'Make one with "mathlens premises train", and name the folder that it wrote.';
  if (!existsSync(path)) throw new InputError(`${folder} holds no premise index. ${mend}`);
  const { version, content: checked } = await readChecked(path, format);
  if (!checked) throw new InputError(`${path} is damaged or was edited. ${mend}`);
  const content = checked as StoredLibrary & StoredRanker;
  const ranker = version === 1 ? fromVersion1((checked as Ranker).trees) : content;
  const { statements, citations, encoder, trainedOn } = content;
  const located = (name: string): string => resolve(folder, name);
  return {
    statements,
    space: restoreSpace(content, located),
    ...restoreRanker(path, ranker),
    trainedOn: trainedOn ?? conjecturesOf(citations).length,
    encoder: encoder && withFoldersMapped(encoder, located),
  };
}
