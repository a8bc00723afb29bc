// The predicted trees that the report's formula explorer shows.
import type { EngineOptions } from '@mathlens/compute/engines';
import { dependentIn, directedTree, predictDistances } from '@mathlens/probe';
import type { Example, Probe } from '@mathlens/probe';
import { isReadable } from '../examples.ts';
import type { LayerTrees } from '../files.ts';

const tokens = { least: 6, most: 32 };
const counts = { pool: 1000, common: 20, worst: 5 };

/** Encodes one tree as `Explorer.readings` of the results describes it. */
function packed(heads: number[], distances: Float32Array): string {
  const bytes = [...heads];
  for (let i = 0; i < heads.length; i++)
    for (let j = i + 1; j < heads.length; j++)
      bytes.push(Math.max(0, Math.min(255, Math.round(10 * distances[i * heads.length + j]!))));
  return Buffer.from(bytes).toString('base64');
}

/** A probe's trees for the first test formulas that can be drawn. Any may be another layer's worst. */
export async function predictedTreesOf(
  probe: Probe,
  test: readonly Example[],
  { engine, threads }: EngineOptions,
): Promise<LayerTrees> {
  const sizeOf = (formula: number): number => test[formula]!.heads.length;
  const short = [...test.keys()].filter((formula) => sizeOf(formula) <= tokens.most);
  const longEnough = short.filter((formula) => sizeOf(formula) >= tokens.least);
  const pool = (longEnough.length > 0 ? longEnough : short).slice(0, counts.pool);
  const common = pool.slice(0, counts.common);
  const usable = pool.filter((formula) => isReadable(test[formula]!));
  const examples = usable.map((formula) => test[formula]!);
  const predicted = await predictDistances(probe, examples, { engine, threads });
  const trees = usable.map((formula, at) => {
    const [gold, distances] = [examples[at]!.heads, predicted[at]!];
    const heads = directedTree(distances, gold.indexOf(0));
    const right = heads.filter((head, token) => head && dependentIn(gold, [token, head - 1]) >= 0);
    return { formula, heads, distances, share: right.length / Math.max(1, heads.length - 1) };
  });
  const worst = trees
    .toSorted((a, b) => a.share - b.share || b.heads.length - a.heads.length)
    .slice(0, counts.worst);
  return {
    common,
    worst: worst.map(({ formula }) => formula),
    readings: Object.fromEntries(
      trees.map((one) => [one.formula, packed(one.heads, one.distances)]),
    ),
  };
}
