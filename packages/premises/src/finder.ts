// An entry point of its own, so that a suggestion never waits for the neural models to load.
export * from './answers/index.ts';
export { excerptOf, type Excerpt } from './evaluation/examples.ts';
export {
  checkIndexFolder,
  readIndex,
  writeIndex,
  type PremiseIndex,
} from './ranker/storage/index-file.ts';
export { embedStatements } from './ranker/sentence-encoder.ts';
export { trainIndex, trainIndexWithEncoder } from './ranker/train-index.ts';
export {
  refreshIndex,
  updateIndex,
  watchedPaths,
  type IndexUpdate,
} from './ranker/storage/update.ts';
export type { Embeddings, Library, Statement } from './library/task.ts';
