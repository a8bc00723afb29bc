/** The models that encode each statement apart, and classify a pair from the two vectors. */
export const siameseModels = ['star', 'single-attention', 'mathsum'] as const;
export type SiameseModel = (typeof siameseModels)[number];

/** How any neural model is trained. */
export interface TrainingSettings {
  epochs: number;
  /** Pairs in a batch. A Siamese model packs its batches, and meets this on average. */
  batchSize: number;
  learningRate: number;
  /** `linear` warms up over the first twentieth of training, and falls to zero at its end. */
  schedule: 'constant' | 'linear';
  weightDecay: number;
  /** Later tokens are cut off: of each statement, or for a pair classifier, pieces of the pair. */
  maxTokens: number;
  /** Ends each epoch after this many pairs. */
  maxPairs?: number;
  seed: number;
}

export interface SiameseSettings extends TrainingSettings {
  /** Of the embeddings, the attention blocks and a statement's vector. */
  width: number;
  /** Of the LSTM's state in each direction. */
  hidden: number;
  heads: number;
  dropout: number;
  /** The share of the negatives' weight that goes to the batch's other statements, at no extra encoding. */
  batchNegatives: number;
  /** The weight of a second loss, which sets each true pair against the batch's other true pairs. */
  contrast?: number;
  /** The share of tokens that training reads as unknown. */
  tokenDropout?: number;
  /** Epochs as a bag of tokens, without attention or recurrence, before those of the whole network. */
  pretrainEpochs?: number;
  /** The learning rate of those epochs. By default `learningRate`. */
  pretrainRate?: number;
}

/** What an epoch as a bag of tokens costs, as a share of one of the whole network. */
export const pretrainEpochCost = 0.02;

/** `paper` has the published sizes and training. `compact` is the quickest, and `standard` scores higher. */
export const siameseSizes: Record<'compact' | 'standard' | 'paper', SiameseSettings> = {
  compact: {
    width: 128,
    hidden: 64,
    heads: 4,
    maxTokens: 64,
    dropout: 0.1,
    batchNegatives: 0.7,
    epochs: 3,
    batchSize: 96,
    learningRate: 0.003,
    schedule: 'linear',
    weightDecay: 0.01,
    seed: 1,
  },
  standard: {
    width: 128,
    hidden: 64,
    heads: 4,
    maxTokens: 128,
    dropout: 0.1,
    batchNegatives: 0,
    contrast: 0.25,
    tokenDropout: 0.1,
    pretrainEpochs: 20,
    pretrainRate: 0.008,
    epochs: 1,
    batchSize: 128,
    learningRate: 0.001,
    schedule: 'linear',
    weightDecay: 0.05,
    seed: 1,
  },
  paper: {
    width: 512,
    hidden: 512,
    heads: 4,
    maxTokens: 200,
    dropout: 0.5,
    batchNegatives: 0,
    epochs: 50,
    batchSize: 32,
    learningRate: 0.0002,
    schedule: 'constant',
    weightDecay: 0.01,
    seed: 1,
  },
};

export const pairClassifierSettings: TrainingSettings = {
  epochs: 3,
  batchSize: 16,
  learningRate: 0.0001,
  schedule: 'linear',
  weightDecay: 0.01,
  maxTokens: 128,
  seed: 1,
};
