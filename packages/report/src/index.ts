export * from './aggregation.ts';
export { reportHtml, reportText, writeReport } from './report.ts';
