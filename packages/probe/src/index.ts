export type { Example } from './batches.ts';
export { controlTask } from './control-task.ts';
export { predictDepths, predictDistances, type Probe } from './predict.ts';
export { readProbe, writeProbe } from './probe-file.ts';
export * from './scores.ts';
export { fastSettings, referenceSettings, type ProbeSettings } from './settings.ts';
export {
  trainDepthProbes,
  trainProbes,
  type ProbeRun,
  type Splits,
  type TrainOptions,
} from './train.ts';
