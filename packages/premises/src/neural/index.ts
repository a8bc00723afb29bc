export type { EpochRecord } from './checkpoint.ts';
export type { PairModel } from './model.ts';
export { pairClassifier } from './pair-classifier.ts';
export { pairModelFormat, readParameters, writeParameters } from './parameter-file.ts';
export { rankWithModel } from './ranking.ts';
export {
  pairClassifierSettings,
  siameseSizes,
  type SiameseModel,
  type SiameseSettings,
  type TrainingSettings,
} from './settings.ts';
export { siameseModel } from './siamese.ts';
export { writePairModel, type FinishedRun } from './trained/model-file.ts';
export { openPairModel } from './trained/open.ts';
export type * from './trained/trained-model.ts';
export { trainPairModel, type Trained, type TrainingOptions } from './train.ts';
