// Chooses the formulas of the report's explorer. A model holds each of its own at every layer.
import type { TokenTree } from '@mathlens/corpus';
import type { Explorer, ModelResult } from '@mathlens/report/results';
import type { LayerTrees, StageFiles } from '../files.ts';

/** This many trees take up to 6 MB. With 325 layers, they leave each model five worst cases. */
const mostTrees = 8125;
const fewestWorst = 5;

/** Each layer's worst formula, then each one's second worst, and so on. */
function inTurns(layers: readonly LayerTrees[]): number[] {
  const longest = Math.max(0, ...layers.map(({ worst }) => worst.length));
  const turns = Array.from({ length: longest }, (_, turn) =>
    layers.flatMap(({ worst }) => worst[turn] ?? []),
  );
  return [...new Set(turns.flat())];
}

/** By layer, with the best one first. */
async function treesOf(
  files: StageFiles,
  { slug, result }: { slug: string; result: ModelResult },
): Promise<Map<number, LayerTrees>> {
  const isBest = (layer: number): number => Number(layer === result.best.uuas?.layer);
  const layers = result.layers.map(({ layer }) => layer).sort((a, b) => isBest(b) - isBest(a));
  const trees = new Map<number, LayerTrees>();
  for (const layer of layers) {
    const { explored } = await files.runs(slug, layer).read();
    if (explored) trees.set(layer, explored);
  }
  return trees;
}

export async function explorerOf(
  files: StageFiles,
  models: { slug: string; result: ModelResult }[],
  test: TokenTree[],
): Promise<Explorer | undefined> {
  const byModel = await Promise.all(models.map((model) => treesOf(files, model)));
  const all = byModel.flatMap((trees) => [...trees.values()]);
  const common = all[0]?.common ?? [];
  const room = Math.max(fewestWorst, Math.floor(mostTrees / all.length) - common.length);
  const ofAll = inTurns(all);
  const formulas: Explorer['formulas'] = {};
  const readings = byModel.map((trees) => {
    const worst = ofAll.length <= room ? ofAll : inTurns([...trees.values()]).slice(0, room);
    const byLayer = [...trees].map(([layer, { readings }]) => {
      const held = [...common, ...worst].filter((formula) => formula in readings);
      for (const formula of held) {
        const { latex, tokens, heads } = test[formula]!;
        formulas[formula] = { latex, tokens, heads };
      }
      return [layer, Object.fromEntries(held.map((formula) => [formula, readings[formula]]))];
    });
    return Object.fromEntries(byLayer);
  });
  return Object.keys(formulas).length > 0 ? { formulas, common, readings } : undefined;
}
