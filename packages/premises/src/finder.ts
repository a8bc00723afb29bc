// An entry point of its own, so that a suggestion never waits for the neural models to load.
export * from './answers/index.ts';
export { excerptOf, type Excerpt } from './evaluation/examples.ts';
export { checkIndexFolder, readIndex, writeIndex, type PremiseIndex } from './ranker/index-file.ts';
export { trainIndex } from './ranker/train-index.ts';
export type { Library, Statement } from './library/task.ts';
