import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '@mathlens/compute/errors';
import { sha256, sha256OfFile } from '@mathlens/compute/files';
import type { Progress } from '@mathlens/compute/progress';
import { readJson } from '@mathlens/compute/stored';
import { readConfig, type EncoderConfig } from './config.ts';
import { hubFile, HubUnreachable, resolveRevision } from './hub.ts';
import {
  characterTokenizer,
  untrainedConfig,
  untrainedWeights,
  type UntrainedSettings,
} from './untrained.ts';
import { readWeights, type Weights } from './weights.ts';

export { HubUnreachable, isCommit } from './hub.ts';

export type ModelSource =
  { id: string; revision?: string } | { folder: string } | { untrained: UntrainedSettings };

/** What results record of a model. */
export interface ModelInfo {
  name: string;
  /** The hub id, which stays when results give the model another name. */
  id?: string;
  origin: 'hub' | 'folder' | 'untrained';
  /** The hub's commit, or else a SHA-256 of the model's content. */
  revision: string;
  architecture: string;
  blocks: number;
  width: number;
}

export interface TokenizerFiles {
  /** The contents of `tokenizer.json` and `tokenizer_config.json`. */
  definition: unknown;
  settings: unknown;
}

/** A model whose configuration has been read. Its large files are fetched when asked for. */
export interface Checkpoint {
  name: string;
  config: EncoderConfig;
  info(): Promise<ModelInfo>;
  tokenizerFiles(): Promise<TokenizerFiles>;
  weights(): Promise<Weights>;
  /** Fetches every file now, so that nothing later needs the hub. */
  fetch(): Promise<void>;
}

type Identity = Pick<ModelInfo, 'id' | 'origin' | 'revision'>;
type FindFile = (file: string) => Promise<string | undefined>;

const modelFiles = ['config.json', 'model.safetensors', 'tokenizer.json', 'tokenizer_config.json'];
const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Reads a name as a folder when there is one or it is written as a path, and else as a hub id. */
export function modelSource(name: string, baseFolder: string = '.'): ModelSource {
  const folder = resolve(baseFolder, name);
  return existsSync(folder) || /^[.~/]|\\/.test(name) ? { folder } : { id: name };
}

export function modelName(source: ModelSource): string {
  if ('untrained' in source) return 'untrained';
  return 'id' in source ? source.id : basename(resolve(source.folder));
}

function infoOf(name: string, config: EncoderConfig, from: Identity): ModelInfo {
  const { architecture, blocks, width } = config;
  return { name, ...from, architecture, blocks, width };
}

async function fromFiles(
  name: string,
  find: FindFile,
  identify: () => Promise<Identity>,
): Promise<Checkpoint> {
  async function required(file: string): Promise<string> {
    const path = await find(file);
    if (path) return path;
    throw new InputError(
      `${name} has no ${file}. Save the model and its tokenizer with save_pretrained() in a current transformers, and name that folder.`,
    );
  }
  const config = await readConfig(await required('config.json'), name);
  let info: Promise<ModelInfo> | undefined;
  const checkpoint: Checkpoint = {
    name,
    config,
    info: () => (info ??= identify().then((from) => infoOf(name, config, from))),
    async tokenizerFiles() {
      const definition = await readJson(await required('tokenizer.json'));
      const settings = await find('tokenizer_config.json').catch((error) => {
        // Python's cache does not always record that a model lacks a file.
        if (!(error instanceof HubUnreachable)) throw error;
      });
      return { definition, settings: settings ? await readJson(settings) : {} };
    },
    weights: async () => readWeights(await required('model.safetensors'), config),
    async fetch() {
      await checkpoint.tokenizerFiles();
      await required('model.safetensors');
    },
  };
  return checkpoint;
}

async function fromHub(id: string, revision: string, progress?: Progress): Promise<Checkpoint> {
  if (!/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(id) || /--|\.\./.test(id)) {
    throw new InputError(
      `"${id}" is neither a folder nor a hub id such as google-bert/bert-base-cased.`,
    );
  }
  if (!/^\w[\w./-]*$/.test(revision) || revision.includes('..')) {
    throw new InputError(`"${revision}" is not the name of a branch, tag or commit.`);
  }
  const commit = await resolveRevision(id, revision);
  const find: FindFile = (file) => hubFile({ id, commit, file }, progress);
  return fromFiles(id, find, async () => ({ id, origin: 'hub', revision: commit }));
}

function fromFolder(folder: string): Promise<Checkpoint> {
  if (!isFolder(folder)) {
    throw new InputError(
      `${folder} is not a folder. Name the one that holds the model's config.json.`,
    );
  }
  const present = modelFiles.filter((file) => existsSync(join(folder, file)));
  const find: FindFile = async (file) => (present.includes(file) ? join(folder, file) : undefined);
  return fromFiles(modelName({ folder }), find, async () => {
    const hashes = await Promise.all(present.map((file) => sha256OfFile(join(folder, file))));
    return { origin: 'folder', revision: sha256(JSON.stringify([present, hashes])) };
  });
}

function fromSeed(untrained: UntrainedSettings): Checkpoint {
  const [name, config] = [modelName({ untrained }), untrainedConfig(untrained)];
  const weights = async (): Promise<Weights> => untrainedWeights(config, untrained.seed);
  return {
    name,
    config,
    async info() {
      const hashes = [...(await weights()).values()].map((values) =>
        sha256(new Uint8Array(values.buffer)),
      );
      return infoOf(name, config, { origin: 'untrained', revision: sha256(hashes.join()) });
    },
    tokenizerFiles: async () => ({ definition: characterTokenizer, settings: {} }),
    weights,
    fetch: async () => {},
  };
}

export async function openCheckpoint(
  source: ModelSource,
  progress?: Progress,
): Promise<Checkpoint> {
  if ('untrained' in source) return fromSeed(source.untrained);
  if ('folder' in source) return fromFolder(source.folder);
  return fromHub(source.id, source.revision ?? 'main', progress);
}

/** The layers to work on: all of them, or those asked for once they are known to exist. */
export function chosenLayers(
  { name, blocks }: Pick<ModelInfo, 'name' | 'blocks'>,
  asked: 'all' | readonly number[],
): number[] {
  if (asked === 'all') return Array.from({ length: blocks + 1 }, (_, layer) => layer);
  const wrong = asked.find((layer) => !Number.isInteger(layer) || layer < 0 || layer > blocks);
  if (wrong !== undefined) {
    throw new InputError(
      `${name} has no layer ${wrong}. Its layers are 0 (the embedding output) to ${blocks}.`,
    );
  }
  return [...new Set(asked)].sort((a, b) => a - b);
}
