export * from './data.ts';
export * from './finder.ts';
export {
  evaluatePairs,
  evaluateRanking,
  rankWith,
  type PairEvaluation,
  type PairScores,
  type PremiseRanks,
  type RankingEvaluation,
} from './evaluation/evaluation.ts';
export { exampleConjectures, type ExampleConjecture } from './evaluation/examples.ts';
export {
  evaluateLibrary,
  type EvaluationOptions,
  type LibraryEvaluation,
  type MethodEvaluation,
} from './evaluation/library-evaluation.ts';
export { rankPremises, scorePairs, scoreSettings } from './evaluation/methods.ts';
export type { Estimate } from './evaluation/metrics.ts';
export type { ThreadOptions } from './ranker/threads/threads.ts';
export { methods, type Method } from './names.ts';
export { tokenizeStatement, type StatementToken } from './library/tokens.ts';
