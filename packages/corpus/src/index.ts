export { readDistinctFormulas, readFormulas, readOperatorTrees } from './reading.ts';
export type { ReadOptions } from './reading.ts';
export type { SampleSettings } from './sample-settings.ts';
export { renamedTestTrees, sampleTrees, tokenTree, type TokenTree } from './sample-trees.ts';
export { sampleCorpus } from './sampling.ts';
export type { Sample, SampledFormula } from './sampling.ts';
export type { CorpusInfo, CorpusSource } from './source.ts';
export { readLines } from './text.ts';
