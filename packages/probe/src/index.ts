export type { Example } from './solvers/batches.ts';
export { controlTask } from './objectives/control-task.ts';
export { predictDepths, predictDistances, type Probe } from './predict.ts';
export { readProbe, writeProbe } from './probe-file.ts';
export * from './scores/index.ts';
export { fastSettings, referenceSettings, type ProbeSettings } from './settings.ts';
export {
  trainDepthProbes,
  trainProbes,
  type ProbeRun,
  type Splits,
  type TrainOptions,
} from './train.ts';
