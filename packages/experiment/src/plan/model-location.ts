// A model's folder is written relative to the experiment file. These functions give it another base.
import { resolve } from 'node:path';
import type { ModelInfo, ModelSource } from '@mathlens/encoder/model';

/** A file of token vectors that were computed elsewhere, for the formulas of the experiment's data. */
export interface ActivationSource {
  activations: string;
}

export type ProbedSource = ModelSource | ActivationSource;

/** Applies `move` to the folders of the model, its tokenizer and its base, or to a file of activations. Hub ids stay as they are. */
export function movedModel<S extends ProbedSource>(source: S, move: (folder: string) => string): S {
  if ('activations' in source) return { ...source, activations: move(source.activations) };
  const { tokenizer, base } = source;
  return {
    ...source,
    ...('folder' in source && { folder: move(source.folder) }),
    ...(tokenizer && 'folder' in tokenizer && { tokenizer: { folder: move(tokenizer.folder) } }),
    ...(base && 'folder' in base && { base: { folder: move(base.folder) } }),
  };
}

/** The source with absolute folders. */
export function locatedModel<S extends ProbedSource>(source: S, base: string): S {
  return movedModel(source, (folder) => resolve(base, folder));
}

/** The hub's commit of a model that came from there. */
export const commitOf = ({ revision, adapter }: ModelInfo): string => adapter?.revision ?? revision;

/** The base of an adapter at the commit that was used, if it came from the hub. */
export function pinnedBase({ adapter }: ModelInfo): Pick<ModelSource, 'base'> {
  const base = adapter?.base;
  return base?.origin === 'hub' ? { base: { id: base.name, revision: base.revision } } : {};
}

/** The source at the revisions that were embedded, since a hub's branch may have moved on. */
export function pinnedSource<S extends ProbedSource>(source: S, info: ModelInfo): S {
  return {
    ...source,
    ...(info.origin === 'hub' && { revision: commitOf(info) }),
    ...pinnedBase(info),
  };
}
