import { resolve } from 'node:path';
import type { Progress } from '@mathlens/compute/progress';
import type { CorpusSource, SampleSettings } from '@mathlens/corpus';
import type { ModelSource } from '@mathlens/encoder/model';
import type { ProbeSettings } from '@mathlens/probe/settings';

/** A model of an experiment. `slug` stands for it in the names of targets and folders. */
export interface NamedModel {
  name: string;
  slug: string;
  source: ModelSource;
}

export type Layers = 'all' | number[];

/** All that a stage is told. Paths are relative to the experiment's folder. */
export interface StageSettings {
  sample: { source: CorpusSource; sampling: SampleSettings };
  parse: object;
  embed: { model: Omit<NamedModel, 'name'> };
  probe: { model: Omit<NamedModel, 'name'>; layers: Layers; seeds: number[]; probe: ProbeSettings };
  aggregate: {
    title: string;
    description?: string;
    probing?: {
      models: Omit<NamedModel, 'source'>[];
      layers: Layers;
      seeds: number[];
      probe: ProbeSettings;
    };
  };
  report: object;
}

export type Stage = keyof StageSettings;
export type Work = { [S in Stage]: { stage: S; settings: StageSettings[S] } }[Stage];

/** Something outside the workspace's sight that a task reads. */
export type Outside = { paths: readonly string[] } | { model: ModelSource };

export type Task = Work & {
  /** Begins with the stage's name. */
  name: string;
  description: string;
  dependsOn: string[];
  /** A pattern for those outputs of `dependsOn` that the task reads. */
  reads?: string;
  /** Relative to the output folder. */
  outputs: string[];
  outside?: Outside;
};

export interface TaskContext {
  /** The experiment's folder. */
  base: string;
  out: string;
  threads?: number;
  progress?: Progress;
}

export function locatedModel(source: ModelSource, base: string): ModelSource {
  return 'folder' in source ? { folder: resolve(base, source.folder) } : source;
}

/** Where the stages leave their outputs, relative to the output folder. */
export const outputs = {
  sample: 'stages/sample.json',
  tokens: 'stages/tokens.json',
  trees: 'stages/trees.json',
  embeddings: (slug: string): string => `stages/${slug}/embeddings.json`,
  runs: (slug: string, layer: number | '*'): string => `stages/${slug}/layer-${layer}.json`,
  probes: (slug: string, layer: number | '*'): string => `probes/${slug}/layer-${layer}`,
  results: 'results.json',
};
