// An entry point of its own, so that reading data never waits for the neural models to load.
export { referencesIn } from './library/latex/labels.ts';
export { readLibrary, sampleLibraryPath } from './library/library.ts';
export type {
  LibraryOptions,
  LibrarySettings,
  LibraryWithFiles,
  PassedOver,
} from './library/library-options.ts';
export { withMacrosExpanded } from './library/macros.ts';
export { readNaturalProofs, stacksFiles } from './library/naturalproofs.ts';
export { publishedSettings, type NegativeKind, type PairSetting } from './names.ts';
export { drawPairs } from './library/negatives.ts';
export { readPsProofWiki, readPsProofWikiLibrary, readTopics } from './library/ps-proofwiki.ts';
export { leafTask, libraryTask } from './library/split.ts';
export type { Citations, LabelledPair, Pair, PairTask } from './library/task.ts';
export { topics, topicTask, type Topic } from './library/topics.ts';
