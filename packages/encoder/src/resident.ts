import { tokenCount } from './tokenizer/alignment.ts';
import { packBatches, type BatchLayout } from './batching/batches.ts';
import { layersOf, type EmbedOptions } from './encoder.ts';
import type { Formula } from './formula.ts';
import type { Checkpoint } from './model.ts';
import { openRunner, type Runner, type RunOptions } from './runner.ts';
import { tokenizeFormulas } from './tokenization.ts';

/** An encoder that stays in memory, for formulas that come one at a time. */
export interface ResidentEncoder {
  /** The token vectors of each layer, [tokens, width], or none if not asked for. Calls may overlap. */
  embed(formula: Formula): Promise<Float32Array[]>;
  release(): Promise<void>;
}

const shortestRow = 128;

/**
 * The weights up to the highest of `layers` are loaded for the first formula, and again only for one
 * that outgrows the row. Weights that exceed `weightsGB` are read anew for each formula.
 */
export function residentEncoder(
  checkpoint: Checkpoint,
  options: RunOptions & Pick<EmbedOptions, 'layers'> = {},
): ResidentEncoder {
  const { config } = checkpoint;
  const layers = layersOf(checkpoint, options);
  const warned = new Set<string>();
  let loaded: { layout: BatchLayout; runner: Runner } | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = last.then(work, work);
    last = done;
    return done;
  }

  function onWarning(message: string): void {
    if (!warned.has(message)) console.error(message);
    warned.add(message);
  }

  async function release(): Promise<void> {
    await loaded?.runner.release();
    loaded = undefined;
  }

  async function embed(formula: Formula): Promise<Float32Array[]> {
    const pieces = (await tokenizeFormulas(checkpoint, [formula], { onWarning })).aligned[0]!;
    const tokens = tokenCount(pieces);
    const places = Math.max(shortestRow, pieces.ids.length, tokens);
    if (!loaded || loaded.layout[0]!.length < places) {
      await release();
      const layout = [{ rows: 1, length: 2 ** Math.ceil(Math.log2(places)) }];
      const variant = { layout, precision: 'float32' as const, sharedPieces: true };
      loaded = { layout, runner: openRunner(checkpoint, variant, options) };
    }
    const batches = packBatches([pieces], loaded.layout, config.firstPosition, true);
    const result: Float32Array[] = Array.from(
      { length: config.blocks + 1 },
      () => new Float32Array(),
    );
    for await (const computed of loaded.runner.run({ batches, tokens, layers }))
      for (const [layer, vectors] of computed) result[layer] = vectors as Float32Array;
    return result;
  }

  return { embed: (formula) => enqueue(() => embed(formula)), release: () => enqueue(release) };
}
