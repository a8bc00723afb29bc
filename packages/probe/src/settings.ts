export const solvers = ['fast', 'reference'] as const;

export interface ProbeSettings {
  /** `reference` is the training protocol of Hewitt and Manning (2019). `fast` has its objective. */
  solver: (typeof solvers)[number];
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

/** Its learning rate is a share of the weights' size, so one value suits every width and rank. */
export const fastSettings: ProbeSettings = {
  ...referenceSettings,
  solver: 'fast',
  batchSize: 64,
  learningRate: 0.15,
};

/**
 * Fills in the solver's defaults. The solver is `fast`, unless a rate or a batch size is given
 * without one: those have other scales there, and are taken for the reference protocol's.
 */
export function probeSettings(given: Partial<ProbeSettings> = {}): ProbeSettings {
  const tuned = (given.learningRate ?? given.batchSize) !== undefined;
  const solver = given.solver ?? (tuned ? 'reference' : 'fast');
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return {
    ...(solver === 'fast' ? fastSettings : referenceSettings),
    ...Object.fromEntries(stated),
  };
}
