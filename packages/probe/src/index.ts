export type { Example } from './batches.ts';
export { chainBaseline, score, type Prediction, type Scores } from './metrics.ts';
export { readProbe, writeProbe } from './probe-file.ts';
export { fastSettings, referenceSettings, type ProbeSettings } from './settings.ts';
export { trainProbes, type Probe, type ProbeRun, type Splits, type TrainOptions } from './train.ts';
