// A model's folder is written relative to the experiment file. These functions give it another base.
import { resolve } from 'node:path';
import type { ProbedSource } from './task.ts';

/** Applies `move` to the folders of the model and of its tokenizer, or to a file of activations. Hub ids stay as they are. */
export function movedModel<S extends ProbedSource>(source: S, move: (folder: string) => string): S {
  if ('activations' in source) return { ...source, activations: move(source.activations) };
  const { tokenizer } = source;
  return {
    ...source,
    ...('folder' in source && { folder: move(source.folder) }),
    ...(tokenizer && 'folder' in tokenizer && { tokenizer: { folder: move(tokenizer.folder) } }),
  };
}

/** The source with absolute folders. */
export function locatedModel<S extends ProbedSource>(source: S, base: string): S {
  return movedModel(source, (folder) => resolve(base, folder));
}
