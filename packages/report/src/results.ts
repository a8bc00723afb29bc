import type { EngineName } from '@mathlens/compute/engines';
import { readStored, writeStored, type StoredFormat } from '@mathlens/compute/stored';
import type { Sample } from '@mathlens/corpus';
import type { ModelInfo } from '@mathlens/encoder';
import type { ProbeRun, ProbeSettings, Scores } from '@mathlens/probe';
import type { PremiseResults } from './premise-results.ts';

export const metrics = ['uuas', 'dspr'] as const;
export type Metric = (typeof metrics)[number];

/** Over seeds. The sample standard deviation is `null` for one seed. */
export interface Summary {
  mean: number | null;
  deviation: number | null;
}

export interface LayerResult {
  layer: number;
  dev: Record<Metric, Summary>;
  test: Record<Metric, Summary>;
  runs: ProbeRun[];
}

export interface ModelResult {
  model: ModelInfo;
  /** For each metric, the layer with the best dev score, and its test score. */
  best: Record<Metric, ({ layer: number } & Summary) | null>;
  layers: LayerResult[];
}

export interface ProbingResults {
  corpus: Sample['corpus'];
  sample: Pick<Sample, 'settings' | 'counts'> & { sizes: Record<keyof Sample['splits'], number> };
  probe: ProbeSettings;
  seeds: number[];
  /** The scores of linking each token to the next. */
  chain: Record<'dev' | 'test', Scores>;
  models: ModelResult[];
}

export interface Results {
  title: string;
  description?: string;
  /** Results without one were computed on `onnx-cpu`. */
  engine?: EngineName;
  probing?: ProbingResults;
  premises?: PremiseResults;
}

const resultsFormat: StoredFormat = { format: 'mathlens-results', version: 1 };

export function writeResults(path: string, results: Results): Promise<void> {
  return writeStored(path, resultsFormat, results);
}

export function readResults(path: string): Promise<Results> {
  return readStored(path, resultsFormat);
}
