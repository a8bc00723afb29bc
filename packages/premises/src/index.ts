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
} from './evaluation.ts';
export { exampleConjectures, type ExampleConjecture } from './examples.ts';
export { rankPremises, scorePairs, scoreSettings } from './methods.ts';
export type { Estimate } from './metrics.ts';
export { methods, type Method } from './names.ts';
export { tokenizeStatement, type StatementToken } from './tokens.ts';
