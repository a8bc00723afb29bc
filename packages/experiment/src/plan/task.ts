import { resolve } from 'node:path';
import type { EngineName, EngineOptions } from '@mathlens/compute/engines';
import type { Progress } from '@mathlens/core/progress';
import type { CorpusSource, SampleSettings } from '@mathlens/corpus';
import type { LibraryFormat } from '@mathlens/corpus/formats';
import type { ModelSource } from '@mathlens/encoder/model';
import type {
  Method,
  SiameseModel,
  SiameseSettings,
  Topic,
  TrainingSettings,
} from '@mathlens/premises/names';
import type { ProbeSettings } from '@mathlens/probe/settings';

/** A model of an experiment. `slug` stands for it in the names of targets and folders. */
export interface NamedModel {
  name: string;
  slug: string;
  source: ModelSource;
  /** Its own layers, if it does not take the experiment's. */
  layers?: Layers;
}

export type Layers = 'all' | number[];
export type ModelRef = Pick<NamedModel, 'slug' | 'source'>;

/** What is found out at a model's best layer. */
export type Study =
  | { study: 'scores' | 'controls' }
  | { study: 'control-task' | 'depth' | 'parser' | 'rank'; probe: ProbeSettings };

export type LibrarySource =
  { dataset: 'ps-proofwiki' | 'sample-library' } | { paths: string[]; as?: LibraryFormat };

export type NeuralModel =
  | { model: SiameseModel; training: SiameseSettings }
  | { model: 'pair-classifier'; training: TrainingSettings; encoder: ModelSource };
export type PremiseModel = { model: Method } | NeuralModel;

/** What a premise model is trained for. A setting is a name such as `random-1`. */
export type Goal =
  | { goal: 'pairs'; settings: string[] }
  | { goal: 'ranking'; setting: string }
  | { goal: 'transfer'; setting: string; topic: Topic };

/** All that a stage is told. Paths are relative to the experiment's folder. */
export interface StageSettings {
  sample: { source: CorpusSource; sampling: SampleSettings };
  parse: { input?: 'written' };
  /** With `renamed`, the formulas are those of the test set with other variables. */
  embed: { model: ModelRef; renamed?: true };
  probe: {
    model: ModelRef;
    layers: Layers;
    seeds: number[];
    probe: ProbeSettings;
    input?: 'written';
  };
  /** With `embeddingLayer`, what follows also uses the probes of layer 0. */
  choose: { slug: string; layers: Layers; embeddingLayer: boolean };
  examine: { model: ModelRef; input?: 'written' } & Study;
  drop: { slugs: string[] };
  pairs:
    | { part: 'library'; source: LibrarySource }
    | { part: 'setting'; source: LibrarySource; setting: string; seed: number }
    | { part: 'topics' };
  tokenize: object;
  train: { slug: string } & PremiseModel & Goal;
  evaluate: { slug: string; settings: string[]; ranking: boolean; topics: boolean };
  aggregate: {
    title: string;
    description?: string;
    engine: EngineName;
    versions: Record<string, string>;
    probing?: {
      models: (Omit<NamedModel, 'source'> & { twin?: true })[];
      layers: Layers;
      seeds: number[];
      probe: ProbeSettings;
      input: 'spaced' | 'written';
      controls: boolean;
      extraProbes: { depth: boolean; parser: boolean; ranks: number[] };
      /** The names of the models that the run was told to do without. */
      without: string[];
    };
    premises?: {
      seed: number;
      settings: string[];
      models: ({ name: string; slug: string } & PremiseModel)[];
    };
  };
  report: object;
}

export const stageNames = [
  'sample',
  'parse',
  'embed',
  'probe',
  'choose',
  'examine',
  'drop',
  'pairs',
  'tokenize',
  'train',
  'evaluate',
  'aggregate',
  'report',
] as const satisfies (keyof StageSettings)[];

export type Stage = (typeof stageNames)[number];
export type Work = { [S in Stage]: { stage: S; settings: StageSettings[S] } }[Stage] & {
  /** Only in the work that runs on one. */
  engine?: EngineName;
};

/** What a task reads besides mathlens's source and the outputs of other tasks. */
export type ExternalInput =
  { paths: readonly string[] } | { model: ModelSource } | { engine: EngineName };

export type Task = Work & {
  /** Begins with the stage's name. */
  name: string;
  description: string;
  dependsOn: string[];
  /** A pattern for those outputs of `dependsOn` that the task reads. */
  reads?: string;
  /** Relative to the output folder. */
  outputs: string[];
  external?: ExternalInput;
};

export interface TaskContext extends EngineOptions {
  /** The experiment's folder. */
  base: string;
  out: string;
  progress?: Progress;
}

export interface StageContext extends TaskContext {
  /**
   * Computes shards that the store has lost. It is handed in, not imported, because their keys
   * already cover the encoder: an edit there that changes no key must rerun no probe.
   */
  restoreEmbeddings(settings: StageSettings['embed']): Promise<void>;
}

/** The source with its model's and its tokenizer's folder changed. */
export function movedModel(source: ModelSource, move: (folder: string) => string): ModelSource {
  const { tokenizer } = source;
  return {
    ...source,
    ...('folder' in source && { folder: move(source.folder) }),
    ...(tokenizer && 'folder' in tokenizer && { tokenizer: { folder: move(tokenizer.folder) } }),
  };
}

export function locatedModel(source: ModelSource, base: string): ModelSource {
  return movedModel(source, (folder) => resolve(base, folder));
}

export function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'model'
  );
}

/** No model's own slug holds an underscore. A twin has its model's architecture and random weights. */
export const twinSlug = (slug: string): string => `${slug}_untrained`;
export const renamedSlug = (slug: string): string => `${slug}_renamed`;

/** The paper's transfer experiment uses this setting. */
export const transferSetting = 'random-1';
export const transferRun = (topic: Topic): string => `from-${slugOf(topic)}`;

/** Where the stages leave their outputs, relative to the output folder. */
export const outputs = {
  sample: 'stages/sample.json',
  tokens: 'stages/tokens.json',
  renamed: 'stages/renamed.json',
  trees: 'stages/trees.json',
  embeddings: (slug: string): string => `stages/${slug}/embeddings.json`,
  runs: (slug: string, layer: number | '*'): string => `stages/${slug}/layer-${layer}.json`,
  probes: (slug: string, layer: number | '*'): string => `probes/${slug}/layer-${layer}`,
  probe: (slug: string, layer: number, seed: number): string =>
    `probes/${slug}/layer-${layer}/seed-${seed}.safetensors`,
  best: (slug: string): string => `stages/${slug}/best.json`,
  /** `study` is a study's name, or `rank-N`. */
  finding: (slug: string, study: string): string => `stages/${slug}/${study}.json`,
  extraProbe: (slug: string, study: string): string =>
    `probes/${slug}/best-layer/${study}.safetensors`,
  library: 'stages/premises/library.json',
  topics: 'stages/premises/topics.json',
  statementTokens: 'stages/premises/tokens.json',
  pairs: (setting: string): string => `stages/premises/pairs-${setting}.json`,
  /** `run` is a setting, or the `transferRun` of a topic. */
  scores: (slug: string, run: string): string => `stages/premises/${slug}/scores-${run}.json`,
  weights: (slug: string, run: string): string => `models/${slug}/${run}.safetensors`,
  ranks: (slug: string): string => `stages/premises/${slug}/ranks.json`,
  evaluation: (slug: string): string => `stages/premises/${slug}/evaluation.json`,
  results: 'results.json',
};
