export { aggregateModel } from './aggregate.ts';
export { controlsJudge, type ModelTallies } from './controls.ts';
export type {
  LibraryInfo,
  PremiseEvaluation,
  PremiseModelResult,
  PremiseResults,
  Transfer,
} from './premise-results.ts';
export { tableText } from './table.ts';
export { reportHtml, reportText, writeReport } from './report.ts';
export {
  readResults,
  writeResults,
  type Comparison,
  type Control,
  type Controls,
  type ExtraProbes,
  type LayerResult,
  type ModelResult,
  type ProbingResults,
  type Results,
  type Summary,
} from './results.ts';
