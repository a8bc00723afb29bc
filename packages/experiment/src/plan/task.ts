// What a task is: its stage, the settings of each stage, and what a running task is given.
import type { EngineName, EngineOptions } from '@mathlens/compute/engines';
import type { OverwriteOptions } from '@mathlens/core/overwriting';
import type { Progress } from '@mathlens/core/progress';
import type { CorpusSource, SampleSettings, TestSetSettings } from '@mathlens/corpus';
import type { FormulaFormat } from '@mathlens/corpus/formats';
import type { ModelSource } from '@mathlens/encoder/model';
import type { LibrarySettings } from '@mathlens/premises/data';
import type {
  Method,
  SiameseModel,
  SiameseSettings,
  Topic,
  TrainingSettings,
} from '@mathlens/premises/names';
import type { ProbeSettings } from '@mathlens/probe/settings';
import type { Need } from '../studies/study.ts';
import type { ActivationSource, ProbedSource } from './model-location.ts';

// The packages that schedule tasks take these from the same entry point.
export { locatedModel, movedModel } from './model-location.ts';
export { outputs } from './outputs.ts';
export { slugOf } from './slugs.ts';

export type { ActivationSource, ProbedSource };

/** A model of an experiment. `slug` stands for it in the names of targets and folders. */
export interface NamedModel {
  name: string;
  slug: string;
  source: ProbedSource;
  /** Its own layers, if it does not take the experiment's. */
  layers?: Layers;
  /** For one step of a training run. Its name is the run's. */
  step?: number;
  /** The step's run, from which the twin is made, and what is to be said of its folder. */
  run?: { slug: string; source: ModelSource; notices: string[] };
  /** Whether the twin's tasks are planned with another step of the run. */
  sharesTwin?: true;
}

export type Layers = 'all' | number[];
export type ModelRef = Pick<NamedModel, 'slug' | 'source'>;

/** A study that a file of activations cannot have, and what it would need. */
export interface NotRun {
  name: string;
  needs: 'the model' | 'layer 0';
}

/** The keys of an experiment that choose its studies. */
export interface StudyChoice {
  controls: boolean;
  extraControls?: Record<string, unknown>;
  extraProbes: Record<string, unknown>;
  /** Those that one model goes without. */
  notRun?: NotRun[];
}

/** A further test set, with the slugs of the models that are scored on it. */
export interface NamedTestSet {
  name: string;
  slug: string;
  models: string[];
}

/** The settings of the task that draws a further test set. `testSet` is its slug. */
export interface TestSetSample {
  testSet: string;
  source: CorpusSource;
  sampling: TestSetSettings;
}

export type LibrarySource = LibrarySettings &
  ({ dataset: 'ps-proofwiki' | 'sample-library' | 'stacks' } | { paths: string[] });

export type NeuralModel =
  | { model: SiameseModel; training: SiameseSettings }
  | { model: 'pair-classifier'; training: TrainingSettings; encoder: ModelSource };
/** `order: false` hides the library's order. Only the ranker takes an encoder. */
export type MethodModel = { model: Method; order?: false; encoder?: ModelSource };
export type PremiseModel = MethodModel | NeuralModel;

/** What a premise model is trained for. A setting is a name such as `random-1`. */
export type Goal =
  | { goal: 'pairs'; settings: string[] }
  | { goal: 'ranking'; setting: string }
  | { goal: 'transfer'; setting: string; topic: Topic };

/** The settings of each stage's tasks, which are part of their cache keys. Paths are relative to the experiment's folder. */
export interface StageSettings {
  sample: { source: CorpusSource; sampling: SampleSettings } | TestSetSample;
  list: { paths: string[]; as?: FormulaFormat; fields?: string[]; macros?: string };
  parse: { input?: 'written' };
  /** With `renamed`, the formulas are those of the test set with other variables. */
  embed: { model: ModelRef; renamed?: true; layers?: Layers };
  probe: {
    model: ModelRef;
    layers: Layers;
    seeds: number[];
    probe: ProbeSettings;
    input?: 'written' | 'repeated';
  };
  /** `embeddingLayer` says that the studies also use the probes of layer 0. */
  choose: { slug: string; layers: Layers; embeddingLayer: boolean };
  examine: {
    model: ModelRef;
    /** What follows the underscore in the task's name. */
    name: string;
    /** The studies whose `run` is called, each with the value that it is given. */
    studies: { name: string; value?: unknown }[];
    needs: Need[];
    /** Only for a task that trains. */
    probe?: ProbeSettings;
    input?: 'written' | 'repeated';
  };
  /** `keep` says whether the test set's vectors stay in the store. */
  score: { model: ModelRef; testSet: string; input: string; keep: boolean };
  drop: { slugs: string[] };
  pairs:
    | { part: 'library'; source: LibrarySource }
    | { part: 'setting'; source: LibrarySource; setting: string; seed: number }
    | { part: 'topics' };
  tokenize: object;
  train: { slug: string } & ((PremiseModel & Goal) | { goal: 'vectors'; encoder: ModelSource });
  evaluate: { slug: string; settings: string[]; pairs?: false; ranking: boolean; topics: boolean };
  aggregate: {
    title: string;
    description?: string;
    engine: EngineName;
    versions: Record<string, string>;
    probing?: StudyChoice & {
      models: (Omit<NamedModel, 'source' | 'run'> & {
        twin?: true;
        runSlug?: string;
        notRun?: NotRun[];
      })[];
      layers: Layers;
      seeds: number[];
      probe: ProbeSettings;
      input: 'spaced' | 'written' | 'repeated';
      pooling?: 'last';
      /** The names of the models that the run was told to do without. */
      without: string[];
      /** What is to be said of the training runs' folders. */
      notices?: string[];
      testSets?: NamedTestSet[];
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
  'list',
  'parse',
  'embed',
  'probe',
  'choose',
  'examine',
  'score',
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
  /** Set only for tasks that compute on an engine, so a change of engine reruns no others. */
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
  /** The built-in data set that it reads. */
  dataset?: string;
  /** Lets an encoder run beside other tasks. By default it takes the whole machine. */
  sharesMachine?: true;
};

export interface TaskContext extends EngineOptions, OverwriteOptions {
  /** The experiment's folder. */
  base: string;
  out: string;
  progress?: Progress;
}

export interface StageContext extends TaskContext {
  /**
   * Computes embeddings again when the store has lost them. A stage that imported this would have
   * the encoder's code in its cache key, and rerun after edits that leave the embeddings the same.
   */
  restoreEmbeddings(settings: StageSettings['embed'], lostLayer: number): Promise<void>;
}
