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
export { trainPairModel, type Trained, type TrainingOptions } from './train.ts';
