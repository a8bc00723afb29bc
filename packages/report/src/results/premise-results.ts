import type { ModelInfo } from '@mathlens/encoder';
import type {
  Estimate,
  ExampleConjecture,
  PairEvaluation,
  PairTask,
  RankingEvaluation,
  Topic,
} from '@mathlens/premises';
import type { EpochRecord, SiameseSettings, TrainingSettings } from '@mathlens/premises/neural';

export interface LibraryInfo {
  title: string;
  /** Absent for the user's own files. */
  dataset?: string;
  /** A hash of the statements and citations. */
  sha256?: string;
  description?: string;
  licence?: string;
  credit?: string;
  modelWritten?: boolean;
  ordered?: boolean;
  /** The benchmark by whose rules it was read and split. */
  preset?: 'naturalproofs';
  /** How many things of each kind its sources had that it does without. */
  passedOver?: Record<string, number>;
  /** The definitions of the macros that its statements use, as LaTeX. */
  macros?: string;
}

/** Test F1 on one topic, after training and choosing the threshold on another. */
export interface Transfer {
  train: Topic;
  test: Topic;
  trainRows: number;
  testRows: number;
  f1: Estimate;
}

export interface PremiseEvaluation {
  /** The checkpoint that a pair classifier started from, or the ranker's sentence encoder. */
  encoder?: ModelInfo;
  pairs: ({
    setting: string;
    curve?: EpochRecord[];
    /** The epochs as a bag of tokens, which came before those of `curve`. */
    pretraining?: EpochRecord[];
  } & PairEvaluation)[];
  ranking?: { dev?: RankingEvaluation; test: RankingEvaluation };
  /** Some test conjectures, with the premises that the model ranks first. */
  examples?: ExampleConjecture[];
  transfers?: Transfer[];
}

export interface PremiseModelResult extends PremiseEvaluation {
  name: string;
  /** Such as `star` or `ranker`. */
  model: string;
  training?: TrainingSettings | SiameseSettings;
  /** Set if the model was not told the library's order. */
  order?: false;
}

export interface PremiseResults {
  library: LibraryInfo & { statements: number };
  /** The seed that drew the splits and negatives. PS-ProofWiki brings its own. */
  seed: number;
  settings: {
    name: string;
    trainNegatives: PairTask['trainNegatives'];
    rows: Record<'train' | 'dev' | 'test', number>;
  }[];
  models: PremiseModelResult[];
}
