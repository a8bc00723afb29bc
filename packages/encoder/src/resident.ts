import { compile, type EngineOptions, type Program } from '@mathlens/compute';
import { tokenCount } from './tokenizer/alignment.ts';
import { packBatches, type BatchLayout } from './batches.ts';
import { definitionOf, runBatch } from './encoder.ts';
import type { Formula } from './formula.ts';
import type { Checkpoint } from './model.ts';
import { tokenizeFormulas } from './tokenization.ts';

/** An encoder that stays in memory, for formulas that come one at a time. */
export interface ResidentEncoder {
  /** The token vectors of each layer, [tokens, width]. Calls may overlap. */
  embed(formula: Formula): Promise<Float32Array[]>;
  release(): Promise<void>;
}

const shortestRow = 128;

/** The weights are loaded for the first formula, and again only for one that outgrows the row. */
export function residentEncoder(
  checkpoint: Checkpoint,
  engine: EngineOptions = {},
): ResidentEncoder {
  const { name, config } = checkpoint;
  const warned = new Set<string>();
  let loaded: { layout: BatchLayout; program: Program } | undefined;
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
    await loaded?.program.release();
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
      const definition = definitionOf(config, variant, await checkpoint.weights());
      loaded = { layout, program: await compile(definition, engine) };
    }
    const batch = packBatches([pieces], loaded.layout, config.firstPosition, true)[0]!;
    const { width } = config;
    return (await runBatch(loaded.program, batch, name, 'float32')).map((row) => {
      const vectors = new Float32Array(tokens * width);
      for (const [from, to, count] of batch.copies)
        vectors.set(row.subarray(from * width, (from + count) * width), to * width);
      return vectors;
    });
  }

  return { embed: (formula) => enqueue(() => embed(formula)), release: () => enqueue(release) };
}
