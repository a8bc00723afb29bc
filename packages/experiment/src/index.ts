export type { TreeReading } from './compat.ts';
export { runExperiment } from './direct.ts';
export { fetchInputs, type FetchOptions, type FetchOutcome } from './fetch.ts';
export { readExperiment } from './schema/experiment.ts';
export { experimentJsonSchema, type Experiment, type ExperimentInput } from './schema/schema.ts';
export {
  listStore,
  pruneStore,
  verifyStore,
  type Pruning,
  type StoreItem,
} from './store-upkeep.ts';
export { scoreProbe, type ScoreOptions } from './transfer/score-probe.ts';
export {
  openTreeReader,
  type PredictedTree,
  type ProbeChoice,
  type TreeReader,
} from './tree-reader.ts';
