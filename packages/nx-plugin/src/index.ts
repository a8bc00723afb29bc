export {
  compareResults,
  comparisonMarkdown,
  readResultsAt,
  type Change,
  type ResultsComparison,
} from './compare.ts';
export { runExperiment } from './direct.ts';
export {
  openTreeReader,
  type ProbeChoice,
  type TreeReader,
  type TreeReading,
} from './tree-reader.ts';
export {
  listStore,
  pruneStore,
  verifyStore,
  type Pruning,
  type StoreItem,
} from './store-upkeep.ts';
export { readExperiment } from './experiment.ts';
export { experimentJsonSchema, type Experiment, type ExperimentInput } from './schema.ts';
