export * from './results/aggregation.ts';
export { reportHtml, writeReport } from './report.ts';
export { reportText } from './text.ts';
