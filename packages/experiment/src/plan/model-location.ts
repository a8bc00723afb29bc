// A model's folder is written relative to the experiment file. These functions give it another base.
import { resolve } from 'node:path';
import type { ModelSource } from '@mathlens/encoder/model';

/** Applies `move` to the folders of the model and of its tokenizer. Hub ids stay as they are. */
export function movedModel(source: ModelSource, move: (folder: string) => string): ModelSource {
  const { tokenizer } = source;
  return {
    ...source,
    ...('folder' in source && { folder: move(source.folder) }),
    ...(tokenizer && 'folder' in tokenizer && { tokenizer: { folder: move(tokenizer.folder) } }),
  };
}

/** The source with absolute folders. */
export function locatedModel(source: ModelSource, base: string): ModelSource {
  return movedModel(source, (folder) => resolve(base, folder));
}
