// Gathers a model's layers, with the interval of each on the test set.
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { TokenTree } from '@mathlens/corpus';
import { chosenLayers } from '@mathlens/encoder/model';
import type { Splits } from '@mathlens/probe';
import {
  chainTally,
  edgesApartIn,
  formulaScoresOf,
  packScores,
  treeDepths,
  unpackScores,
  type Bootstrap,
  type FormulaScores,
} from '@mathlens/probe/scores';
import {
  aggregateModel,
  type ModelResult,
  type ProbingResults,
} from '@mathlens/report/aggregation';
import type { Layers } from '../../plan/task.ts';
import type { StageFiles } from '../files.ts';

type TestSet = NonNullable<ProbingResults['test']>;

export const testSetOf = (test: readonly TokenTree[]): TestSet => ({
  formulas: test.map(({ latex, heads }) => ({
    latex,
    tokens: heads.length,
    depth: Math.max(...treeDepths(heads)),
    edgesApart: edgesApartIn(heads),
  })),
  chain: packScores(formulaScoresOf(chainTally(test)), 1),
});

/** They depend on what was drawn, and not on the files or the settings that it came from. */
export function sampleDigests({
  train,
  dev,
  test,
}: Splits<TokenTree>): ProbingResults['sample']['digests'] {
  const digest = (part: 'tokens' | 'heads', ...splits: (readonly TokenTree[])[]): string =>
    sha256(JSON.stringify(splits.map((trees) => trees.map((tree) => tree[part]))));
  return {
    formulas: digest('tokens', train, dev, test),
    test: digest('tokens', test),
    trees: digest('heads', train, dev, test),
  };
}

/** `scores` are those of the layer whose UUAS is best on dev. */
export async function layerResults(
  files: StageFiles,
  { name, slug, layers }: { name: string; slug: string; layers: Layers },
  { formulas: test }: TestSet,
  { estimate, difference }: Bootstrap,
): Promise<{ result: ModelResult; scores: FormulaScores }> {
  const { model, reading, parts } = await files.embeddings(slug).read();
  const probed = await Promise.all(
    chosenLayers(model, layers).map((layer) => files.runs(slug, layer).read()),
  );
  if (probed.some(({ formulas }) => !formulas))
    throw new InputError(
      `${name} was probed by an earlier version of mathlens, which kept no scores for single formulas. Run the whole experiment again.`,
    );
  const result: ModelResult = { ...aggregateModel({ ...model, name }, probed), reading };
  const packed = new Map(probed.map(({ layer, formulas }) => [layer, formulas!]));
  const best = unpackScores(packed.get(result.best.uuas?.layer ?? probed[0]!.layer)!, test);
  result.layers = result.layers.map((layer) => {
    const formulas = packed.get(layer.layer)!;
    const scores = unpackScores(formulas, test);
    const { uuas, dspr } = estimate(scores);
    return {
      ...layer,
      intervals: { uuas, dspr },
      lessBest: difference(scores, best).uuas,
      formulas,
    };
  });
  if (model.origin === 'activations')
    result.withoutRows = parts.flatMap(({ lengths }) =>
      lengths.filter((length) => length === 0),
    ).length;
  return { result, scores: best };
}
