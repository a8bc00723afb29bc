// Keeps an index in step with its library's files, in memory and without refitting.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';
import type { PremiseIndex } from '../ranker/storage/index-file.ts';
import { refreshIndex, watchedPaths, type IndexUpdate } from '../ranker/storage/update.ts';

export interface IndexState {
  index: PremiseIndex;
  /** Rises whenever an answer may have changed. */
  revision: number;
  /** Why the files cannot be read as they are now. `index` is then from the last time they could. */
  fault?: string;
}

export interface WatchedIndex {
  /** Waits until every save before this call counts. */
  current(): Promise<IndexState>;
  close(): void;
}

export interface WatchOptions {
  /** `passedOver` has the faults of a library that is read leniently. */
  onRefresh?: (update: IndexUpdate, passedOver: string[]) => void;
  onFault?: (message: string) => void;
}

/** Milliseconds between two looks at the files while nobody asks. */
const pause = 500;
const libraryFile = /\.(?:tex|ltx|latex|csv|tsv|json|jsonl|ndjson|xlsx)(?:\.gz)?$/i;

/** Undefined for a folder, whose own time changes with every file that LaTeX writes there. */
function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? undefined : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch (error) {
    if (isUsersFault(error)) return errorMessage(error);
    throw error;
  }
}

async function filesInFolders(paths: readonly string[]): Promise<string[]> {
  const { filesBelow } = await import('@mathlens/corpus/folders');
  const files: string[] = [];
  for (const folder of paths.filter((path) => stampOf(path) === undefined)) {
    for (const { path } of await filesBelow(folder))
      if (libraryFile.test(path)) files.push(join(folder, path));
  }
  return files;
}

/**
 * The files' times are compared before each answer. The system's events could come after the
 * question that follows a save, and never come on a network drive.
 */
export async function watchIndex(
  index: PremiseIndex,
  { onRefresh, onFault }: WatchOptions = {},
): Promise<WatchedIndex> {
  if (watchedPaths(index).length === 0) {
    throw new InputError(
      'The index does not say where its library lies, so it cannot be watched. Name that once, with "mathlens premises update --library".',
    );
  }
  let state: IndexState = { index, revision: 0 };
  let stamps = new Map<string, string | undefined>();
  let inFolders: string[] = [];
  /** A fault may lie in a file that the index does not know yet, so the library is then tried again. */
  let retryAt = Infinity;

  async function catchUp(searchesFolders: boolean): Promise<void> {
    const started = Date.now();
    try {
      const known = watchedPaths(state.index);
      if (searchesFolders) inFolders = await filesInFolders(known);
      const now = new Map([...known, ...inFolders].map((path) => [path, stampOf(path)]));
      const isStale = [...now].some(([path, stamp]) => stamps.get(path) !== stamp);
      if (!isStale && started < retryAt) return;
      stamps = now;
      const passedOver: string[] = [];
      const refreshed = await refreshIndex(state.index, { onFault: (one) => passedOver.push(one) });
      state = { index: refreshed.index, revision: state.revision + 1 };
      retryAt = Infinity;
      onRefresh?.(refreshed, passedOver);
    } catch (error) {
      retryAt = Date.now() + 10 * (Date.now() - started);
      // That flag belongs to training, and would not mend a running server.
      const fault = errorMessage(error).replace(/ With --lenient\b.*/, '');
      if (fault === state.fault) return;
      state = { index: state.index, revision: state.revision + 1, fault };
      onFault?.(fault);
    }
  }

  let queue = catchUp(true);
  const inTurn = (searchesFolders: boolean): Promise<void> =>
    (queue = queue.then(() => catchUp(searchesFolders)));
  let isClosed = false;
  function lookLater(): void {
    setTimeout(() => isClosed || void inTurn(true).then(lookLater), pause).unref();
  }
  await queue;
  lookLater();
  return {
    current: () => inTurn(false).then(() => state),
    close: () => void (isClosed = true),
  };
}
