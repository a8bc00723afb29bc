// All that scores predictions. It loads no engine.
export { bestLayer } from './best-layer.ts';
export { bootstrap, figureNames, resamples } from './bootstrap.ts';
export type { Bootstrap, Difference, FigureName, Figures, Interval } from './bootstrap.ts';
export { breakdown, breakdownNames, type BreakdownName, type Slice } from './breakdowns.ts';
export { chainBaseline, directedScore, score, scoreDepths } from './metrics.ts';
export type { DepthPrediction, DepthScores, Prediction, Scores } from './metrics.ts';
export { alsoIn, chainTally, outcomeOf, type Outcome, type Tally } from './tally.ts';
export {
  dependentIn,
  directedTree,
  edgesOf,
  minimumSpanningTree,
  shallowest,
  treeDepths,
  type Edge,
} from './trees.ts';
