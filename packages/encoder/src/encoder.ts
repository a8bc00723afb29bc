// Runs a model over formulas, a part at a time, and gives each part its key in the store.
import { engineVersion, graphDigest, type Progress } from '@mathlens/compute';
import { sha256 } from '@mathlens/core/files';
import { tokenCount, type Pieces } from './tokenizer/alignment.ts';
import { checkEngine } from './arithmetic.ts';
import type { Formula } from './formula.ts';
import { keyDefinition, type Precision } from './graphs.ts';
import { chosenLayers, type Checkpoint } from './model.ts';
import { divide } from './batching/parts.ts';
import { openRunner, type LayerVectors, type RunOptions, type Vectors } from './runner.ts';
import { tokenizeFormulas, type TokenizationOptions } from './tokenization.ts';
import { readersKey, readersVersion } from './weights/readers-version.ts';

export type { Precision, Vectors };

export interface EmbedOptions extends RunOptions, TokenizationOptions {
  /** By default all. The pass stops at the highest. */
  layers?: 'all' | readonly number[];
  progress?: Progress;
}

/** Some of the formulas, few enough for their states to fit in memory. */
export interface Part {
  /** Their indices among all formulas. */
  indices: number[];
  /** The number of tokens in each formula, or 0 for one that was skipped. */
  lengths: number[];
  /** A hash of all that any layer's vectors depend on: weights, graph, runtime and input. */
  key: string;
  /** Yields these layers, a few at a time. They may overwrite `spares`, an earlier part's vectors. */
  compute(layers: readonly number[], spares?: Vectors[]): AsyncGenerator<LayerVectors>;
}

/** The layers that the options ask for, in rising order. */
export function layersOf({ name, config }: Checkpoint, { layers = 'all' }: EmbedOptions): number[] {
  return chosenLayers({ name, blocks: config.blocks }, layers);
}

/**
 * Hands the formulas to `visit` part by part. The weights are loaded only when a part is first
 * computed, so a visitor that already has every part's vectors costs no more than tokenizing.
 */
export async function visitParts(
  checkpoint: Checkpoint,
  aligned: readonly Pieces[],
  { precision, progress, engine, threads, weightsGB }: EmbedOptions & { precision: Precision },
  visit: (part: Part) => Promise<void>,
): Promise<void> {
  const { name, config, arithmetic } = checkpoint;
  checkEngine(checkpoint, { engine });
  const { shape, parts, batchesOf } = divide(aligned, config, arithmetic);
  const variant = { ...shape, precision };
  const graph = graphDigest(keyDefinition(config, { ...variant, arithmetic }));
  const { revision } = await checkpoint.info();
  const identity = [
    revision,
    graph,
    engineVersion({ engine, threads }),
    ...readersKey(readersVersion),
  ];
  const runner = openRunner(checkpoint, variant, { engine, threads, weightsGB });
  const label = `Embedding with ${name}`;
  let done = 0;
  try {
    for (const indices of parts) {
      const part = indices.map((at) => aligned[at]!);
      const batches = batchesOf(part);
      const lengths = part.map(tokenCount);
      const tokens = lengths.reduce((total, length) => total + length, 0);
      const inputs = batches.map(({ input, copies }) => [
        Object.values(input).map((values: Int32Array) => sha256(new Uint8Array(values.buffer))),
        copies,
      ]);
      const before = done;
      const report = (share: number): void =>
        progress?.(label, before + share * part.length, aligned.length);
      await visit({
        indices,
        lengths,
        key: sha256(JSON.stringify([identity, inputs])),
        compute: (layers, spares) => runner.run({ batches, tokens, layers, spares, report }),
      });
      done += part.length;
    }
    progress?.(label, aligned.length, aligned.length);
  } finally {
    await runner.release();
  }
}

/** Cuts a part's vectors into one view for each formula. */
export function byFormula<T extends Vectors>(
  vectors: T,
  lengths: readonly number[],
  width: number,
): T[] {
  let end = 0;
  return lengths.map((length) => vectors.subarray(end, (end += length * width)) as T);
}

/**
 * The token vectors of formulas, in memory: `result[layer][formula]`. A layer that was not asked
 * for is an empty list.
 */
export async function embed(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  options: EmbedOptions = {},
): Promise<Float32Array[][]> {
  const { blocks, width } = checkpoint.config;
  const layers = layersOf(checkpoint, options);
  const result = Array.from(
    { length: blocks + 1 },
    (_, layer) => new Array<Float32Array>(layers.includes(layer) ? formulas.length : 0),
  );
  const { aligned } = await tokenizeFormulas(checkpoint, formulas, options);
  await visitParts(checkpoint, aligned, { ...options, precision: 'float32' }, async (part) => {
    for await (const computed of part.compute(layers)) {
      for (const [layer, vectors] of computed) {
        const views = byFormula(vectors as Float32Array, part.lengths, width);
        part.indices.forEach((formula, at) => (result[layer]![formula] = views[at]!));
      }
    }
  });
  return result;
}
