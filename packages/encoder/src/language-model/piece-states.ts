// A part of the forward pass over texts, with the state of each piece and no pooling.
import { startsOf } from '@mathlens/compute/packing';
import { layoutFor, packBatches } from '../batching/batches.ts';
import type { Checkpoint } from '../model.ts';
import { runBetween, type Job, type RunOptions } from '../runner.ts';

/** Each text's states at the layer `to`, [pieces, width]: from its ids, or from those at another. */
export async function pieceStates(
  checkpoint: Checkpoint,
  texts: readonly number[][],
  { from, to }: { from?: { layer: number; states: Float32Array[] }; to: number },
  options: RunOptions & Pick<Job, 'report'>,
): Promise<Float32Array[]> {
  if (from?.layer === to) return from.states;
  const { width, firstPosition } = checkpoint.config;
  // With each piece as a token of its own, a batch's copies say where each text lies.
  const aligned = texts.map((ids) => ({ ids, owners: [...ids.keys()] }));
  const layout = layoutFor(aligned);
  const batches = packBatches(aligned, layout, firstPosition, false);
  const textAt = new Map(startsOf(texts.map(({ length }) => length)).map((at, text) => [at, text]));
  const states =
    from &&
    batches.map(({ input, copies }) => {
      const packed = new Float32Array(input.pieces.length * width);
      for (const [place, start] of copies)
        packed.set(from.states[textAt.get(start)!]!, place * width);
      return packed;
    });
  const range = { from: from?.layer, to };
  const computed = await runBetween(checkpoint, range, { layout, batches, states }, options);
  const byText = new Array<Float32Array>(texts.length);
  batches.forEach(({ copies }, at) => {
    for (const [place, start, count] of copies)
      byText[textAt.get(start)!] = computed[at]!.subarray(place * width, (place + count) * width);
  });
  return byText;
}
