// Applies a layer's probes to formulas outside the sample.
import type { EngineOptions } from '@mathlens/compute/engines';
import { inBatches } from '@mathlens/compute/packing';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import type { TokenTree } from '@mathlens/corpus';
import {
  dropEmbeddings,
  loadVectors,
  storeEmbeddings,
  type Checkpoint,
  type Vectors,
} from '@mathlens/encoder';
import type { Probe, Tally } from '@mathlens/probe';
import { formulaOf } from '../formula-input.ts';
import { tallyOf } from '../stages/subject.ts';

/** One layer's vectors of each formula. One that cannot be read has none. */
export type Embedder = (trees: readonly TokenTree[]) => Promise<Vectors[]>;

/** The vectors of so many formulas are in memory at once. */
const formulasPerBatch = 10_000;

/**
 * The vectors pass through the store, and are rounded as those that the probes were trained on.
 * `input` is how the model was given the probes' own formulas.
 */
export function embedderOf(
  { checkpoint, layer, input }: { checkpoint: Checkpoint; layer: number; input?: string },
  { keep = true, ...options }: EngineOptions & { progress?: Progress; keep?: boolean },
): Embedder {
  return async (trees) => {
    const formulas = trees.map((tree) => formulaOf(tree, input));
    const manifest = await storeEmbeddings(checkpoint, formulas, {
      ...options,
      layers: [layer],
      unreadable: 'skip',
    });
    const vectors = await loadVectors(manifest, layer);
    if (!keep) await dropEmbeddings(manifest);
    if (vectors) return vectors;
    throw new InputError(
      `The vectors of ${checkpoint.name} were deleted from the store while in use. Run this again.`,
    );
  };
}

export async function tallyOn(
  probes: Probe[],
  trees: readonly TokenTree[],
  embedder: Embedder,
  options: EngineOptions,
): Promise<Tally> {
  const tallies: Tally[] = [];
  for (const batch of inBatches(trees, formulasPerBatch)) {
    const vectors = await embedder(batch);
    const examples = batch.map(({ heads }, at) => ({ heads, vectors: vectors[at]! }));
    tallies.push(await tallyOf(probes, examples, options));
  }
  return tallies.flat();
}
