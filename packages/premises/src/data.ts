// An entry point of its own, so that reading data never waits for the neural models to load.
export { readLibrary, sampleLibraryPath, type LibraryOptions } from './library.ts';
export { publishedSettings, type NegativeKind, type PairSetting } from './names.ts';
export { drawPairs } from './negatives.ts';
export { readPsProofWiki, readPsProofWikiLibrary, readTopics } from './ps-proofwiki.ts';
export { libraryTask } from './split.ts';
export type { Citations, LabelledPair, Pair, PairTask } from './task.ts';
export { topics, topicTask, type Topic } from './topics.ts';
