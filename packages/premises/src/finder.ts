// An entry point of its own, so that a suggestion never waits for the neural models to load.
export { excerptOf, type Excerpt } from './examples.ts';
export { readIndex, writeIndex, type PremiseIndex } from './index-file.ts';
export { suggestPremises, trainIndex, type Suggestion } from './suggest.ts';
export type { Library, Statement } from './task.ts';
