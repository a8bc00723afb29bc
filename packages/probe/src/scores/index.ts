// All that scores predictions. It loads no engine.
export { bestLayer } from './best-layer.ts';
export { bootstrap, resamples } from './bootstrap.ts';
export type { Bootstrap, Difference, Figures, Interval } from './bootstrap.ts';
export { breakdown, breakdownNames, type BreakdownName, type Slice } from './breakdowns.ts';
export { edgesApartIn, formulaScoresOf, packScores, unpackScores } from './formula-scores.ts';
export type { FormulaScores, PackedScores } from './formula-scores.ts';
export { chainBaseline, directedScore, score, scoreDepths } from './metrics.ts';
export type { DepthPrediction, DepthScores, Prediction, Scores } from './metrics.ts';
export { fewestFormulas, figureNames, sampleEstimate } from './standard-errors.ts';
export type { FigureName, SampleEstimate } from './standard-errors.ts';
export { criticalT, sumOfVariances, type Variance } from './student.ts';
export { alsoIn, chainTally, meanOutcome, outcomeOf, type Outcome, type Tally } from './tally.ts';
export {
  dependentIn,
  directedTree,
  edgesOf,
  minimumSpanningTree,
  shallowest,
  treeDepths,
  type Edge,
} from './trees.ts';
