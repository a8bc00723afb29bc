// An entry point of its own, so that aggregating never waits for the plots and KaTeX to load.
export { aggregateModel } from './aggregate.ts';
export { controlsJudge, type ModelTallies } from '../compat.ts';
export { tallyJudge, type ControlTally } from './controls.ts';
export type {
  LibraryInfo,
  PremiseEvaluation,
  PremiseModelResult,
  PremiseResults,
  Transfer,
} from './premise-results.ts';
export {
  bestLayerOf,
  readResults,
  unreadCount,
  writeResults,
  type Comparison,
  type Control,
  type Controls,
  type Explorer,
  type ExtraProbes,
  type LayerFormulas,
  type LayerResult,
  type ModelResult,
  type ProbingResults,
  type Results,
  type Summary,
} from './results.ts';
export { markdownText } from '../html/table-formats.ts';
export { tableText } from '../html/table.ts';
export { stepsOf } from './steps.ts';
export { transferScores, type ProbeScores, type TestSetResult } from './transfer.ts';
