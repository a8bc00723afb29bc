export { runExperiment } from './direct.ts';
export {
  openTreeReader,
  type ProbeChoice,
  type TreeReader,
  type TreeReading,
} from './tree-reader.ts';
export { readExperiment } from './experiment.ts';
export { experimentJsonSchema, type Experiment, type ExperimentInput } from './schema.ts';
