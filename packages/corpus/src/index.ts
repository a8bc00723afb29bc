export type { FormulaFormat } from './formats/names.ts';
export {
  findFormulas,
  readDistinctFormulas,
  readFormulas,
  readOperatorTrees,
  streamOperatorTrees,
} from './reading.ts';
export { readMacrosFile } from './parsing.ts';
export type { ReadOptions } from './reading.ts';
export type { SampleSettings } from './sampling/sample-settings.ts';
export {
  renamedTestTrees,
  sampleTrees,
  tokenTree,
  type TokenTree,
} from './sampling/sample-trees.ts';
export { sampleCorpus } from './sampling/sampling.ts';
export type { Sample, SampledFormula } from './sampling/sampling.ts';
export { sampleTestSet } from './sampling/test-set.ts';
export type { SeenFormulas, TestSet, TestSetSettings } from './sampling/test-set.ts';
export type { CorpusInfo, CorpusSource } from './source.ts';
export { readLines } from './documents/text.ts';
