// Finds a model's weights and its tokenizer's files: stored, merged with an adapter, or random.
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { openAdapter, type Adapter } from './adapters/adapter.ts';
import { openAdapterBase } from './adapters/adapter-base.ts';
import type { EncoderConfig } from './architectures/config.ts';
import { familyOf, parametersOf, readConfig } from './architectures/lookup.ts';
import {
  untrainedConfig,
  untrainedWeights,
  type UntrainedSettings,
} from './architectures/untrained-bert.ts';
import { openFiles, type Location, type ModelFiles } from './hub/model-files.ts';
import { randomRevision, randomWeights } from './weights/random-weights.ts';
import { tokenizerFileNames } from './tokenizer/tokenizer-files.ts';
import { finishedSteps, runOf, savedSteps } from './training-run.ts';
import { openHead, type StoredHead } from './weights/head.ts';
import { tiedHeads } from './weights/tied-head.ts';
import { fetchWeights, openWeights, weightFileNames } from './weights/weight-files.ts';
import { readWeights, type Weights, type WeightSelection } from './weights/weights.ts';
import type { ModelSettings, ModelSource, ModelInfo } from './model-source.ts';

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
export async function openParts(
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
