// Opens a model from the hub, a folder or a seed. Planning imports this, so it loads no tfjs.
import type { Arithmetic } from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import type { EncoderConfig } from './architectures/config.ts';
import { characterTokenizer } from './architectures/untrained-bert.ts';
import { checkArithmetic } from './arithmetic.ts';
import type { ModelFiles } from './hub/model-files.ts';
import {
  readTokenizerFiles,
  tokenizerFileNames,
  type TokenizerFiles,
} from './tokenizer/tokenizer-files.ts';
import { NoHead, type StoredHead } from './weights/head.ts';
import type { Weights, WeightSelection } from './weights/weights.ts';
import { modelName, type ModelSource, type ModelInfo } from './model-source.ts';
import { openParts } from './network.ts';

export {
  modelSource,
  modelName,
  type ModelSettings,
  type ModelSource,
  type ModelInfo,
} from './model-source.ts';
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
