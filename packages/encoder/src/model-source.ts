// How a model is named, and what results record of it.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Arithmetic } from '@mathlens/compute/engines';
import type { UntrainedSettings } from './architectures/untrained-bert.ts';
import type { Pooling } from './formula.ts';
import { locationName, type Location } from './hub/model-files.ts';

export interface ModelSettings {
  /** Another model's tokenizer, to be used in place of this one's. */
  tokenizer?: Location;
  /** For a LoRA adapter: the model to merge it into, in place of the one that it names. */
  base?: Location;
  /** The folder is a Trainer's, and the last of its `checkpoint-N` that is whole is opened. */
  lastCheckpoint?: boolean;
  /** Overrules the tokenizer's own casing. */
  lowercase?: boolean;
  /** Put around each formula, a space apart from it. Their pieces belong to no token. */
  markers?: [before: string, after: string];
  /** The model reads each formula twice, a space apart, and the vectors are the second copy's. */
  repeated?: boolean;
  /** By default `mean`. */
  pooling?: Pooling;
  /** By default `float32`. With `int8` the dense layers are faster, and less exact. */
  arithmetic?: Arithmetic;
  /** A seed. The model keeps its shape and tokenizer, and gets the weights of one never trained. */
  randomWeights?: number;
}

export type ModelSource = (Location | { untrained: UntrainedSettings }) & ModelSettings;

/** What results record of a model. */
export interface ModelInfo {
  name: string;
  /** The hub id, which stays when results give the model another name. */
  id?: string;
  origin: 'hub' | 'folder' | 'untrained' | 'activations';
  /** The hub's commit, or else a SHA-256 of the model's content. An adapter's covers its base. */
  revision: string;
  architecture: string;
  blocks: number;
  width: number;
  /** Only when it is not `float32`. */
  arithmetic?: 'int8';
  /** Only when it is another model's. */
  tokenizer?: { name: string; revision: string };
  /** Only for a file of activations: the layers that it holds. `blocks` is then the last of them. */
  layers?: number[];
  /** For a LoRA adapter: its own revision, and the model that it was merged into. */
  adapter?: { revision: string; base: Pick<ModelInfo, 'name' | 'origin' | 'revision'> };
}

/** Reads a name as a folder when there is one or it is written as a path, and else as a hub id. */
export function modelSource(name: string, baseFolder: string = '.'): ModelSource {
  const folder = resolve(baseFolder, name);
  return existsSync(folder) || /^[.~/]|\\/.test(name) ? { folder } : { id: name };
}

export function modelName(source: ModelSource): string {
  return 'untrained' in source ? 'untrained' : locationName(source);
}
