export { readDistinctFormulas, readFormulas, readOperatorTrees } from './reading.ts';
export type { ReadOptions } from './reading.ts';
export type { SampleSettings } from './sample-settings.ts';
export { sampleCorpus, sampleTrees } from './sampling.ts';
export type { Sample, SampledFormula, TokenTree } from './sampling.ts';
export type { CorpusInfo, CorpusSource } from './source.ts';
export { readLines } from './text.ts';
