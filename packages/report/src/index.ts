export { aggregateModel } from './aggregate.ts';
export { reportHtml, reportText, writeReport } from './report.ts';
export {
  readResults,
  writeResults,
  type LayerResult,
  type ModelResult,
  type ProbingResults,
  type Results,
  type Summary,
} from './results.ts';
