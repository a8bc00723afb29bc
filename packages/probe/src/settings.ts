export interface ProbeSettings {
  /** `reference` is the training protocol of Hewitt and Manning (2019). */
  solver: 'reference';
  /** The number of dimensions that the probe projects into. */
  rank: number;
  maxEpochs: number;
  batchSize: number;
  learningRate: number;
}

export const referenceSettings: ProbeSettings = {
  solver: 'reference',
  rank: 768,
  maxEpochs: 40,
  batchSize: 20,
  learningRate: 0.001,
};
