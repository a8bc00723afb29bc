// Opens a model from the hub, a folder or a seed. Planning imports this, so it loads no tfjs.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import type { EncoderConfig } from './architectures/config.ts';
import { familyOf, parametersOf, readConfig } from './architectures/lookup.ts';
import {
  characterTokenizer,
  untrainedConfig,
  untrainedWeights,
  type UntrainedSettings,
} from './architectures/untrained-bert.ts';
import type { Pooling } from './formula.ts';
import { locationName, openFiles, type Location, type ModelFiles } from './hub/model-files.ts';
import { randomRevision, randomWeights } from './weights/random-weights.ts';
import {
  readTokenizerFiles,
  tokenizerFileNames,
  type TokenizerFiles,
} from './tokenizer/tokenizer-files.ts';
import { fetchWeights, openWeights, weightFileNames } from './weights/weight-files.ts';
import { readWeights, type Weights, type WeightSelection } from './weights/weights.ts';

export { HubUnreachable, isCommit } from './hub/hub.ts';
export type { TokenizerFiles };

export interface ModelSettings {
  /** Another model's tokenizer, to be used in place of this one's. */
  tokenizer?: Location;
  /** Overrules the tokenizer's own casing. */
  lowercase?: boolean;
  /** Put around each formula, a space apart from it. Their pieces belong to no token. */
  markers?: [before: string, after: string];
  /** The model reads each formula twice, a space apart, and the vectors are the second copy's. */
  repeated?: boolean;
  /** By default `mean`. */
  pooling?: Pooling;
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
  /** The hub's commit, or else a SHA-256 of the model's content. */
  revision: string;
  architecture: string;
  blocks: number;
  width: number;
  /** Only when it is another model's. */
  tokenizer?: { name: string; revision: string };
  /** Only for a file of activations: the layers that it holds. `blocks` is then the last of them. */
  layers?: number[];
}

/** A model whose configuration has been read. Its large files are fetched when asked for. */
export interface Checkpoint {
  name: string;
  config: EncoderConfig;
  info(): Promise<ModelInfo>;
  tokenizerFiles(): Promise<TokenizerFiles>;
  /** All of them, or at least those selected. */
  weights(selection?: WeightSelection): Promise<Weights>;
  /** Fetches every file now, so that nothing later needs the hub. */
  fetch(): Promise<void>;
}

/** A model without its tokenizer. */
interface Network {
  config: EncoderConfig;
  origin: ModelInfo['origin'];
  revision(): Promise<string>;
  weights(selection?: WeightSelection): Promise<Weights>;
  fetch(): Promise<unknown>;
}

/** Reads a name as a folder when there is one or it is written as a path, and else as a hub id. */
export function modelSource(name: string, baseFolder: string = '.'): ModelSource {
  const folder = resolve(baseFolder, name);
  return existsSync(folder) || /^[.~/]|\\/.test(name) ? { folder } : { id: name };
}

export function modelName(source: ModelSource): string {
  return 'untrained' in source ? 'untrained' : locationName(source);
}

async function storedNetwork(source: ModelSource, files: ModelFiles): Promise<Network> {
  const path = await files.find('config.json');
  if (!path) throw files.lacks('config.json. Name a model that save_pretrained() wrote.');
  const config = await readConfig(path, files.name);
  const used = async (): Promise<string[]> => [
    'config.json',
    ...(await weightFileNames(files)),
    ...(source.tokenizer ? [] : await tokenizerFileNames(files)),
  ];
  return {
    config,
    origin: 'id' in source ? 'hub' : 'folder',
    revision: () => files.revision(used),
    async weights({ pieces, ...layers } = {}) {
      const opened = await Promise.all((await fetchWeights(files)).map(openWeights));
      const { prefixes } = familyOf(config);
      const parameters = parametersOf(config, layers);
      return readWeights(opened, parameters, { model: files.name, prefixes, pieces });
    },
    fetch: () => fetchWeights(files),
  };
}

function untrainedNetwork(settings: UntrainedSettings): Network {
  const config = untrainedConfig(settings);
  const weights = async (): Promise<Weights> => untrainedWeights(config, settings.seed);
  async function revision(): Promise<string> {
    const tensors = [...(await weights()).values()];
    return sha256(tensors.map((values) => sha256(new Uint8Array(values.buffer))).join());
  }
  return { config, origin: 'untrained', revision, weights, fetch: async () => {} };
}

function randomNetwork({ config }: Network, seed: number): Network {
  if (!Number.isSafeInteger(seed))
    throw new InputError(`randomWeights is a seed, so it must be a whole number, not ${seed}.`);
  return {
    config,
    origin: 'untrained',
    revision: async () => randomRevision(config, seed),
    weights: async (selection) => randomWeights(config, seed, selection),
    fetch: async () => {},
  };
}

/** `vocabulary` holds the tokenizer's files. The model `untrained` has none of its own. */
async function openParts(
  source: ModelSource,
  progress?: Progress,
): Promise<{ network: Network; vocabulary?: ModelFiles }> {
  const files = 'untrained' in source ? undefined : await openFiles(source, progress);
  const own =
    'untrained' in source
      ? untrainedNetwork(source.untrained)
      : await storedNetwork(source, files!);
  return {
    network: source.randomWeights === undefined ? own : randomNetwork(own, source.randomWeights),
    vocabulary: source.tokenizer ? await openFiles(source.tokenizer, progress) : files,
  };
}

const tokenizerRevision = (files: ModelFiles): Promise<string> =>
  files.revision(() => tokenizerFileNames(files));

export async function openCheckpoint(
  source: ModelSource,
  progress?: Progress,
): Promise<Checkpoint> {
  const { network, vocabulary } = await openParts(source, progress);
  const [name, { config, origin }] = [modelName(source), network];
  async function describe(): Promise<ModelInfo> {
    const { architecture, blocks, width } = config;
    const id = 'id' in source && { id: source.id };
    const borrowed = source.tokenizer && {
      tokenizer: { name: vocabulary!.name, revision: await tokenizerRevision(vocabulary!) },
    };
    const revision = await network.revision();
    return { name, ...id, origin, revision, architecture, blocks, width, ...borrowed };
  }
  async function tokenizerFiles(): Promise<TokenizerFiles> {
    const files = vocabulary
      ? await readTokenizerFiles(vocabulary)
      : { definition: characterTokenizer, settings: {} };
    const { lowercase, markers, repeated, pooling } = source;
    const decoder = config.causal && { startPiece: config.startPiece };
    return { ...files, lowercase, markers, repeated, pooling, decoder };
  }
  let info: Promise<ModelInfo> | undefined;
  return {
    name,
    config,
    info: () => (info ??= describe()),
    tokenizerFiles,
    weights: network.weights,
    async fetch() {
      await tokenizerFiles();
      await network.fetch();
    },
  };
}

/** A text that changes whenever the model's embeddings would. It downloads no weights. */
export async function checkpointFingerprint(source: ModelSource): Promise<string> {
  const { network, vocabulary } = await openParts(source);
  const revisions = [await network.revision(), vocabulary && (await tokenizerRevision(vocabulary))];
  // A folder may name its start piece in a file that its revision leaves out.
  const inFolder = network.config.causal && 'folder' in (source.tokenizer ?? source);
  const start = inFolder ? (await readTokenizerFiles(vocabulary!)).startPiece : undefined;
  const { lowercase, markers, repeated = false, pooling = 'mean' } = source;
  return sha256(JSON.stringify([revisions, lowercase, markers, repeated, pooling, start]));
}

/** The layers to work on: all of them, or those asked for once they are known to exist. */
export function chosenLayers(
  { name, blocks, layers }: Pick<ModelInfo, 'name' | 'blocks' | 'layers'>,
  asked: 'all' | readonly number[],
): number[] {
  if (layers) {
    if (asked === 'all') return layers;
    const absent = asked.find((layer) => !layers.includes(layer));
    if (absent !== undefined)
      throw new InputError(`${name} has no layer ${absent}. Its layers are ${layers.join(', ')}.`);
  }
  if (asked === 'all') return Array.from({ length: blocks + 1 }, (_, layer) => layer);
  const wrong = asked.find((layer) => !Number.isInteger(layer) || layer < 0 || layer > blocks);
  if (wrong !== undefined) {
    throw new InputError(
      `${name} has no layer ${wrong}. Its layers are 0 (the embedding output) to ${blocks}.`,
    );
  }
  return [...new Set(asked)].sort((a, b) => a - b);
}
