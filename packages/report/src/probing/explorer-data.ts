import { edgesFound, type PredictedTree } from './arcs.ts';
import type { Explorer } from '../results/results.ts';

/** What the report hands to the browser. `models` is in the order of `readings`. */
export interface ExplorerData extends Explorer {
  models: { name: string; best?: number }[];
}

export interface Case extends PredictedTree {
  /** Its place in the test set. */
  formula: number;
}

function unpacked(gold: Explorer['formulas'][number], packed: string): PredictedTree {
  const bytes = Array.from(atob(packed), (byte) => byte.charCodeAt(0));
  const size = gold.heads.length;
  const distances = new Float32Array(size * size);
  for (let i = 0, next = size; i < size; i++)
    for (let j = i + 1; j < size; j++)
      distances[i * size + j] = distances[j * size + i] = bytes[next++]! / 10;
  return { ...gold, predicted: bytes.slice(0, size), distances };
}

function shareFound(tree: PredictedTree): number {
  const { right, edges } = edgesFound(tree);
  return right / Math.max(1, edges);
}

/** The common formulas and the `kept` one from the shortest on, or else all from the worst on. */
export function casesOf(
  { formulas, common, readings }: Explorer,
  {
    model,
    layer,
    worstFirst,
    kept,
  }: { model: number; layer: number; worstFirst: boolean; kept?: number },
): Case[] {
  const all = Object.entries(readings[model]?.[layer] ?? {}).map(([formula, packed]) => ({
    formula: Number(formula),
    ...unpacked(formulas[Number(formula)]!, packed),
  }));
  if (worstFirst)
    return all.sort((a, b) => shareFound(a) - shareFound(b) || b.heads.length - a.heads.length);
  const shared = all.filter(({ formula }) => common.includes(formula) || formula === kept);
  return (shared.length > 0 ? shared : all).sort((a, b) => a.heads.length - b.heads.length);
}

/** The formula that is shown first: one of middling length, whatever its score. */
export const openingCase = (cases: readonly Case[]): Case => cases[cases.length >> 1]!;

export const layersOf = ({ readings }: Explorer, model: number): number[] =>
  Object.entries(readings[model] ?? {})
    .filter(([, read]) => Object.keys(read).length > 0)
    .map(([layer]) => Number(layer));

export const readerName = ({ models }: ExplorerData, model: number, layer: number): string =>
  `${models[model]!.name}, layer ${layer}`;
