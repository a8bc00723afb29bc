// formulas.csv: how each model's best layer did on each test formula.
import { unpackScores, type FormulaScores, type PackedScores } from '@mathlens/probe/scores';
import type { Records } from '../html/table-formats.ts';
import { bestLayerOf, type ProbingResults } from '../results/results.ts';
import { modelColumns, stepsOf } from '../results/steps.ts';

/** The cells are empty for a formula that was not read, and UUAS for one without edges. */
function scoreColumns(prefix: string, scores: FormulaScores | undefined, at: number): object {
  const length = scores?.lengths[at] ?? 0;
  return {
    [`${prefix}uuas`]: length > 1 ? scores!.found[at]! / (length - 1) : null,
    [`${prefix}spearman`]: length > 0 ? Number(scores!.correlations[at]!.toPrecision(7)) : null,
  };
}

/** Results of the first release hold no scores for single formulas. */
export function formulaRecords({ models, test }: ProbingResults): Record<string, Records> {
  if (!test) return {};
  const unpacked = (packed?: PackedScores): FormulaScores | undefined =>
    packed && unpackScores(packed, test.formulas);
  const chain = unpacked(test.chain);
  const records = models.flatMap(stepsOf).flatMap((result) => {
    const { layer, formulas } = bestLayerOf(result) ?? result.layers[0]!;
    const own = unpacked(formulas);
    const twin = unpacked(result.controls?.untrainedLayers?.find((one) => one.formulas)?.formulas);
    return test.formulas.map(({ latex, tokens, depth, edgesApart }, at) => ({
      ...modelColumns(result, models),
      layer,
      formula: at,
      latex,
      tokens,
      depth,
      edges: tokens - 1,
      edges_found: own?.lengths[at] ? own.found[at] : null,
      edges_apart: edgesApart,
      edges_apart_found: own?.lengths[at] ? own.foundApart[at] : null,
      ...scoreColumns('', own, at),
      ...scoreColumns('chain_', chain, at),
      ...scoreColumns('untrained_', twin, at),
    }));
  });
  return { 'formulas.csv': records };
}
