// Trains a ranker on a library, and returns both as an index.
import type { EngineOptions } from '@mathlens/compute/engines';
import type { Progress } from '@mathlens/core/progress';
import type { ModelSource } from '@mathlens/encoder/model';
import { conjecturesOf, type Library } from '../library/task.ts';
import type { PremiseIndex } from './storage/index-file.ts';
import { trainRanker } from './ranker.ts';
import { embedStatements, recordOf } from './sentence-encoder.ts';
import { librarySpace } from './space.ts';
import type { ThreadOptions } from './threads/threads.ts';

function indexOf(library: Library, progress?: Progress, options?: ThreadOptions): PremiseIndex {
  const space = librarySpace(library, options?.threads);
  const trainedOn = conjecturesOf(library.citations).length;
  return {
    statements: library.statements,
    space,
    ...trainRanker(space, progress, options),
    trainedOn,
  };
}

export function trainIndex(
  library: Library,
  progress?: Progress,
  options?: ThreadOptions,
): PremiseIndex {
  // Without their encoder, a new conjecture could not be set against a library's embeddings.
  return indexOf({ ...library, embeddings: undefined }, progress, options);
}

/** An index that also ranks by a sentence encoder, and needs that model for each new statement. */
export async function trainIndexWithEncoder(
  library: Library,
  encoder: ModelSource,
  options: EngineOptions & { progress?: Progress } = {},
): Promise<PremiseIndex> {
  const { embeddings, info } = await embedStatements(library, encoder, options);
  const index = indexOf({ ...library, embeddings }, options.progress, options);
  return { ...index, encoder: recordOf(encoder, info) };
}
