import type { EngineName } from '@mathlens/compute/engines';
import { readStored, writeStored, type StoredFormat } from '@mathlens/core/stored';
import type { Sample } from '@mathlens/corpus';
import type { EmbeddingManifest, ModelInfo } from '@mathlens/encoder';
import type { DepthScores, ProbeRun, ProbeSettings, Scores } from '@mathlens/probe';
import type {
  BreakdownName,
  Difference,
  Figures,
  Interval,
  PackedScores,
  Slice,
} from '@mathlens/probe/scores';
import type { PremiseResults } from './premise-results.ts';
import type { StudyView, StudyWords } from './studies.ts';
import type { TestSetResult } from './transfer.ts';

export type { Finding, ProbeRow, StudyTable, StudyView, StudyWords } from './studies.ts';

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
  /** The test scores with their 95% intervals. Results of the first release lack this and the next two. */
  intervals?: Record<Metric, Interval | null>;
  /** The test UUAS less that of the layer whose UUAS is best on dev. */
  lessBest?: Difference | null;
  formulas?: LayerFormulas;
}

/** How a layer's probes did on each test formula. */
export interface LayerFormulas extends PackedScores {
  /** Each seed's UUAS on the edges between tokens that are not neighbours. */
  apartBySeed: (number | null)[];
}

export interface TestFormula {
  latex: string;
  tokens: number;
  depth: number;
  /** The gold edges between tokens that are not neighbours. */
  edgesApart: number;
}

/** The name of a study, such as `chain`, `untrained`, `embedding`, `renamed` or `controlTask`. */
export type ControlName = string;

export interface Control {
  name: ControlName;
  layer?: number;
  scores: Figures<Interval>;
  /** The model's scores less this control's. Against the control task, that is the selectivity. */
  margin: Figures<Difference>;
  /** The training of the control's own probe, if it has one. */
  run?: ProbeRun;
  /** The untrained twin under the same control, and its margin over that. */
  untrained?: Omit<Control, 'name' | 'untrained'>;
}

/** A model at the layer whose UUAS is best on dev, beside its controls. */
export interface Controls {
  layer: number;
  scores: Figures<Interval>;
  against: Control[];
  untrainedLayers?: LayerResult[];
  breakdowns: Record<BreakdownName, (Slice & { chain: number; untrained: number | null })[]>;
}

/** What each extra probe found, under its study's name. */
export interface ExtraProbes {
  [study: string]: unknown;
  layer: number;
  /** `directed` is the share of tokens that get their head from the distance and depth probes. */
  depth?: { run: ProbeRun<DepthScores>; directed: number };
  parser?: { run: ProbeRun };
  ranks: { rank: number; run: ProbeRun }[];
}

/** The first model's scores less the second's, each at its best layer. */
export interface Comparison {
  first: string;
  second: string;
  formulas: number;
  difference: Figures<Difference>;
}

export interface ModelResult {
  /** A training run has a `step`, which is its last. */
  model: ModelInfo & { step?: number };
  /** For each metric, the layer with the best dev score, and its test score. */
  best: Record<Metric, ({ layer: number } & Summary) | null>;
  layers: LayerResult[];
  reading?: EmbeddingManifest['reading'];
  /** For a file of activations: how many formulas of the sample it has no rows for. */
  withoutRows?: number;
  /** The studies that a file of activations could not have, and what each would need. */
  notRun?: { name: string; needs: string }[];
  controls?: Controls;
  /** In a run without controls: the best layer's test UUAS less the chain's. */
  overChain?: Difference | null;
  extraProbes?: ExtraProbes;
  studies?: StudyView[];
  /** The other steps of a training run, from the first on. */
  earlier?: ModelResult[];
  /** This step's scores less those of the run's first, each at its best layer. */
  sinceFirst?: Figures<Difference>;
}

/** The trees that each layer's probe of the first seed predicts for some test formulas. */
export interface Explorer {
  /** By their place in the test set. */
  formulas: Record<number, { latex: string; tokens: string[]; heads: number[] }>;
  /** The formulas that were taken whatever their scores. The other formulas are some layer's worst cases. */
  common: number[];
  /**
   * The trees of each model, by layer and then by formula. Each is base64: a byte for each token's
   * predicted head, then the distances above the diagonal, row by row, in tenths and at most 255.
   */
  readings: Record<number, Record<number, string>>[];
}

export interface ProbingResults {
  corpus: Sample['corpus'];
  sample: Pick<Sample, 'settings' | 'counts'> & {
    sizes: Record<keyof Sample['splits'], number>;
    /** How many test formulas changed when their variables were renamed. */
    renamed?: number;
    /** Hashes of the drawn formulas' tokens, of those of the test set alone, and of their gold trees. */
    digests?: Record<'formulas' | 'test' | 'trees', string>;
  };
  /** If it is absent, the models read tokens joined by spaces. */
  input?: 'spaced' | 'written' | 'repeated';
  /** If it is absent, a token's vector is the mean of its pieces. */
  pooling?: 'last';
  probe: ProbeSettings;
  seeds: number[];
  /** The scores of linking each token to the next. */
  chain: Record<'dev' | 'test', Scores>;
  /** What `LayerResult.formulas` refer to, and the chain's scores on them. */
  test?: { formulas: TestFormula[]; chain: PackedScores };
  models: ModelResult[];
  comparisons?: Comparison[];
  /** The studies that ran, in the order in which they are shown. If it is absent, see `upgraded`. */
  studies?: StudyWords[];
  /** The headings of the scores in the extra probes' rows, by key. */
  extraProbeColumns?: Record<string, string>;
  explorer?: Explorer;
  testSets?: TestSetResult[];
  /** The experiment's models that the run left out. */
  without?: string[];
  /** Sentences on the training runs' checkpoints that were left out. */
  notices?: string[];
}

export interface Results {
  title: string;
  description?: string;
  /** If it is absent, the engine was `onnx-cpu`. */
  engine?: EngineName;
  /** Of mathlens and the libraries that computed the figures, by name. */
  versions?: Record<string, string>;
  /** An experiment file that repeats the run, with `./PATH` for each of the user's paths. */
  experiment?: object;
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

/** How many formulas of the sample a model's scores leave out. */
export const unreadCount = ({ reading, withoutRows = 0 }: ModelResult): number =>
  reading ? reading.overLong + reading.unaligned : withoutRows;

/** The layer with the best dev score. */
export const bestLayerOf = (
  { layers, best }: Pick<ModelResult, 'layers' | 'best'>,
  metric: Metric = 'uuas',
): LayerResult | undefined => layers.find(({ layer }) => layer === best[metric]?.layer);
