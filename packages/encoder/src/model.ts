// Opens a model from the hub, a folder or a seed. Planning imports this, so it loads no tfjs.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Arithmetic } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { openAdapter, type Adapter } from './adapters/adapter.ts';
import { openAdapterBase } from './adapters/adapter-base.ts';
import type { EncoderConfig } from './architectures/config.ts';
import { familyOf, parametersOf, readConfig } from './architectures/lookup.ts';
import {
  characterTokenizer,
  untrainedConfig,
  untrainedWeights,
  type UntrainedSettings,
} from './architectures/untrained-bert.ts';
import { checkArithmetic } from './arithmetic.ts';
import type { Pooling } from './formula.ts';
import { locationName, openFiles, type Location, type ModelFiles } from './hub/model-files.ts';
import { randomRevision, randomWeights } from './weights/random-weights.ts';
import {
  readTokenizerFiles,
  tokenizerFileNames,
  type TokenizerFiles,
} from './tokenizer/tokenizer-files.ts';
import { finishedSteps, runOf, savedSteps } from './training-run.ts';
import { NoHead, openHead, type StoredHead } from './weights/head.ts';
import { tiedHeads } from './weights/tied-head.ts';
import { fetchWeights, openWeights, weightFileNames } from './weights/weight-files.ts';
import { readWeights, type Weights, type WeightSelection } from './weights/weights.ts';

export { maskStride } from './language-model/mask-stride.ts';
export { HubUnreachable, isCommit } from './hub/hub.ts';
export { NoHead } from './weights/head.ts';
export { isCachedAdapter } from './adapters/adapter-base.ts';
export {
  finishedSteps,
  halfWritten,
  lackOfModel,
  savedSteps,
  stepsOfRevisions,
} from './training-run.ts';
export type { TokenizerFiles };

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

/** A model whose configuration has been read. Its large files are fetched when asked for. */
export interface Checkpoint {
  name: string;
  config: EncoderConfig;
  /** By default `float32`. */
  arithmetic?: Arithmetic;
  info(): Promise<ModelInfo>;
  tokenizerFiles(): Promise<TokenizerFiles>;
  /** All of them, or at least those selected. */
  weights(selection?: WeightSelection): Promise<Weights>;
  /** Its language-model head, which takes the files of weights to find. It fails with `NoHead`. */
  head?(): Promise<StoredHead>;
  /** Fetches every file now, so that nothing later needs the hub. */
  fetch(): Promise<void>;
}

/** A model without its tokenizer. */
interface Network {
  config: EncoderConfig;
  origin: ModelInfo['origin'];
  revision(): Promise<string>;
  adapter?(): Promise<NonNullable<ModelInfo['adapter']>>;
  weights(selection?: WeightSelection): Promise<Weights>;
  /** A model that was never trained has none. `name` is for messages. */
  head?(name: string): Promise<StoredHead>;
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

async function configOf(source: ModelSource, files: ModelFiles): Promise<EncoderConfig> {
  const path = await files.find('config.json');
  if (path) return readConfig(path, files.name);
  const last = 'folder' in source && savedSteps(source.folder).findLast(({ lacks }) => !lacks);
  throw files.lacks(
    last
      ? `config.json, since it is a training run. Name one of its checkpoints, such as ${last.name}.`
      : 'config.json. Name a model that save_pretrained() wrote.',
  );
}

async function storedNetwork(
  source: ModelSource,
  files: ModelFiles,
  adapter?: Adapter,
): Promise<Network> {
  const config = adapter?.config ?? (await configOf(source, files));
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
      if (adapter) opened.push(adapter.replacements);
      const weights = await readWeights(opened, parametersOf(config, layers), {
        model: files.name,
        prefixes,
        heads: await tiedHeads(files, config),
        pieces: adapter?.updatesPieces ? undefined : pieces,
      });
      for (const [name, values] of weights) await adapter?.merge(name, values);
      return weights;
    },
    head: (name) => openHead(name, files, config, adapter),
    fetch: () => fetchWeights(files),
  };
}

/** A model or an adapter, with its files, and those of its training run and of its base. */
async function openStored(
  source: Location & ModelSettings,
  progress?: Progress,
): Promise<{ network: Network; files: ModelFiles; run?: ModelFiles; base?: ModelFiles }> {
  const location =
    'folder' in source && source.lastCheckpoint
      ? { folder: join(source.folder, finishedSteps(source.folder).at(-1)!.name) }
      : source;
  const files = await openFiles(location, progress);
  const runFolder = 'folder' in location && runOf(location.folder);
  const run = runFolder ? await openFiles({ folder: runFolder }) : undefined;
  const base = await openAdapterBase(files, source, progress);
  if (!base) return { network: await storedNetwork(source, files), files, run };

  const adapter = await openAdapter(files, base.adapterConfig, base.config);
  const merged = await storedNetwork(
    { ...base.location, tokenizer: source.tokenizer },
    base.files,
    adapter,
  );
  const used = async (): Promise<string[]> => [
    'adapter_config.json',
    adapter.file,
    ...(source.tokenizer ? [] : await tokenizerFileNames(files)),
  ];
  let revisions: Promise<[own: string, ofBase: string]> | undefined;
  const both = (): Promise<[string, string]> =>
    (revisions ??= Promise.all([files.revision(used), merged.revision()]));
  const network: Network = {
    ...merged,
    origin: 'id' in source ? 'hub' : 'folder',
    revision: async () => sha256((await both()).join()),
    async adapter() {
      const [revision, ofBase] = await both();
      return { revision, base: { name: base.files.name, origin: merged.origin, revision: ofBase } };
    },
  };
  return { network, files, run, base: base.files };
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

/** A checkpoint with no tokenizer takes its run's, and an adapter with neither takes its base's. */
async function firstWithTokenizer(...places: (ModelFiles | undefined)[]): Promise<ModelFiles> {
  const [own, ...others] = places.filter((files) => files !== undefined);
  for (const files of others.length > 0 ? [own!, ...others] : [])
    if ((await tokenizerFileNames(files)).length > 0) return files;
  return own!;
}

/**
 * `vocabulary` holds the tokenizer's files, and is `lent` if the network's revision does not cover
 * them. The model `untrained` has none of its own.
 */
async function openParts(
  source: ModelSource,
  progress?: Progress,
): Promise<{ network: Network; vocabulary?: ModelFiles; lent: boolean }> {
  const stored = 'untrained' in source ? undefined : await openStored(source, progress);
  const own = 'untrained' in source ? untrainedNetwork(source.untrained) : stored!.network;
  const vocabulary = source.tokenizer
    ? await openFiles(source.tokenizer, progress)
    : stored && (await firstWithTokenizer(stored.files, stored.run, stored.base));
  return {
    network: source.randomWeights === undefined ? own : randomNetwork(own, source.randomWeights),
    vocabulary,
    lent: ![stored?.files, stored?.base].includes(vocabulary),
  };
}

const tokenizerRevision = (files: ModelFiles): Promise<string> =>
  files.revision(() => tokenizerFileNames(files));

export async function openCheckpoint(
  source: ModelSource,
  progress?: Progress,
): Promise<Checkpoint> {
  const { network, vocabulary, lent } = await openParts(source, progress);
  const [name, { config, origin }] = [modelName(source), network];
  checkArithmetic(source.arithmetic);
  const int8 = source.arithmetic === 'int8' && { arithmetic: source.arithmetic };
  async function describe(): Promise<ModelInfo> {
    const { architecture, blocks, width } = config;
    const id = 'id' in source && { id: source.id };
    const borrowed = lent && {
      tokenizer: { name: vocabulary!.name, revision: await tokenizerRevision(vocabulary!) },
    };
    const revision = await network.revision();
    const adapted = network.adapter && { adapter: await network.adapter() };
    const shape = { architecture, blocks, width };
    return { name, ...id, origin, revision, ...shape, ...int8, ...borrowed, ...adapted };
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
    ...int8,
    info: () => (info ??= describe()),
    tokenizerFiles,
    weights: network.weights,
    async head() {
      if (network.head) return network.head(name);
      throw new NoHead(name, 'it was never trained');
    },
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
  const int8 = source.arithmetic === 'int8' ? [source.arithmetic] : [];
  return sha256(JSON.stringify([revisions, lowercase, markers, repeated, pooling, start, ...int8]));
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
