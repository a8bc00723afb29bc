export { runExperiment } from './direct.ts';
export { readExperiment } from './experiment.ts';
export { experimentJsonSchema, type Experiment, type ExperimentInput } from './schema.ts';
