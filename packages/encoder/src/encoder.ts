// Runs a model over formulas, a part at a time, and gives each part its key in the store.
import {
  compile,
  engineVersion,
  graphDigest,
  type Definition,
  type EngineOptions,
  type Program,
  type Progress,
} from '@mathlens/compute';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import { inBatches } from '@mathlens/compute/packing';
import * as tf from '@tensorflow/tfjs';
import { tokenCount, type Pieces } from './tokenizer/alignment.ts';
import type { EncoderConfig } from './architectures/config.ts';
import { weightShapes } from './architectures/lookup.ts';
import {
  layoutFor,
  packBatches,
  type Batch,
  type BatchLayout,
  type PackedRows,
} from './batches.ts';
import type { Formula } from './formula.ts';
import { forward } from './forward.ts';
import type { Checkpoint } from './model.ts';
import { tokenVectors } from './pooling.ts';
import { tokenizeFormulas, type TokenizationOptions } from './tokenization.ts';
import { readersKey, readersVersion } from './weights/readers-version.ts';
import type { Weights } from './weights/weights.ts';

export type Precision = 'float32' | 'float16';

/** [tokens, width]. A `Uint16Array` holds the bits of `float16` numbers. */
export type Vectors = Float32Array | Uint16Array;

export interface EmbedOptions extends EngineOptions, TokenizationOptions {
  progress?: Progress;
}

/** A run of consecutive formulas, few enough for all their layers to fit in memory. */
export interface Part {
  /** The number of tokens in each formula, or 0 for one that was skipped. */
  lengths: number[];
  /** A hash of all that the vectors depend on: weights, graph, runtime and input. */
  key: string;
  /** The vectors of each layer. They overwrite `spare`, those of an earlier part, where they fit. */
  compute(spare?: Vectors[]): Promise<Vectors[]>;
}

const formulasPerPart = 1000;
const largestHalf = 65504;

/** What a model's graph depends on, besides its config. */
interface GraphVariant {
  layout: BatchLayout;
  precision: Precision;
  /** Whether tokens may share pieces, as in a written formula. */
  sharedPieces: boolean;
}

/**
 * The graph from a batch to each layer's token vectors. Without `weights`, the weights are inputs of
 * the graph, so that it can be hashed without loading them.
 */
export function definitionOf(
  config: EncoderConfig,
  { layout, precision, sharedPieces }: GraphVariant,
  weights?: Weights,
): Definition {
  const shapes = weightShapes(config);
  const sizes = layout.map(({ rows, length }) => rows * length);
  const grid = { shape: [sizes.reduce((a, b) => a + b)], type: 'int32' as const };
  const weightInputs = [...shapes].map(([name, shape]) => [name, { shape }]);
  const layers = Array.from({ length: config.blocks + 1 }, (_, layer) => String(layer));
  return {
    inputs: {
      pieces: grid,
      positions: grid,
      segments: grid,
      slots: grid,
      ...(sharedPieces && { ends: grid }),
      ...Object.fromEntries(weightInputs),
    },
    constants: weights && Object.fromEntries(weights),
    halfOutputs: precision === 'float16' ? layers : [],
    compute(inputs) {
      const weight = (name: string): tf.Tensor => inputs[name]!;
      const { pieces, positions, segments, slots, ends } =
        inputs as unknown as PackedRows<tf.Tensor>;
      // [places] to [rows, length] for each length bucket
      const inRows = (places: tf.Tensor): tf.Tensor[] =>
        tf.split(places, sizes).map((bucket, at) => tf.reshape(bucket, [layout[at]!.rows, -1]));
      const batch = { pieces, positions, segments: inRows(segments) };
      const states = forward({ config, weight, batch });
      const vectors = tokenVectors(states, inRows(slots), ends && inRows(ends));
      const largest = tf.stack(vectors.map((layer) => tf.max(tf.abs(layer))));
      // A maximum may ignore NaN, but a sum does not. A NaN in any layer reaches the last one.
      return { ...Object.fromEntries(vectors.entries()), largest, sum: tf.sum(vectors.at(-1)!) };
    },
  };
}

export async function runBatch(
  program: Program,
  batch: Batch,
  name: string,
  precision: Precision,
): Promise<Vectors[]> {
  const { largest, sum, ...layers } = await program.run({ ...batch.input });
  if (!Number.isFinite(sum![0])) {
    throw new InputError(`${name} gives vectors that are not numbers. Its weights are damaged.`);
  }
  const layer = largest!.findIndex((value) => value > largestHalf);
  if (precision === 'float16' && layer >= 0) {
    throw new InputError(
      `Layer ${layer} of ${name} has values beyond ${largestHalf}, too large for float16.`,
    );
  }
  return Object.values(layers) as Vectors[];
}

/**
 * Hands the formulas to `visit` part by part. The weights are loaded only when a part is first
 * computed, so a visitor that already has every part's vectors costs no more than tokenizing.
 */
export async function visitParts(
  checkpoint: Checkpoint,
  aligned: readonly Pieces[],
  { precision, progress, engine, threads }: EmbedOptions & { precision: Precision },
  visit: (part: Part) => Promise<void>,
): Promise<void> {
  const { name, config } = checkpoint;
  const layout = layoutFor(aligned);
  const sharedPieces = aligned.some((pieces) => 'runs' in pieces);
  const variant = { layout, precision, sharedPieces };
  const graph = graphDigest(definitionOf(config, variant));
  const { revision } = await checkpoint.info();
  const identity = [
    revision,
    graph,
    engineVersion({ engine, threads }),
    ...readersKey(readersVersion),
  ];
  const array = precision === 'float16' ? Uint16Array : Float32Array;
  let program: Program | undefined;

  async function compute(
    batches: Batch[],
    tokens: number,
    report: (share: number) => void,
    spare: Vectors[] = [],
  ): Promise<Vectors[]> {
    program ??= await compile(definitionOf(config, variant, await checkpoint.weights()), {
      engine,
      threads,
    });
    const { width } = config;
    // Newly allocated memory is slow to write. A fifth more lets a later, larger part reuse it.
    const size = tokens * width;
    const layers = Array.from({ length: config.blocks + 1 }, (_, layer) => {
      const room = spare[layer]?.buffer as ArrayBuffer | undefined;
      const fits = room && room.byteLength >= size * array.BYTES_PER_ELEMENT;
      return new array(fits ? room : new array(Math.ceil(1.2 * size)).buffer, 0, size);
    });
    for (const [index, batch] of batches.entries()) {
      report(index / batches.length);
      const packed = await runBatch(program, batch, name, precision);
      layers.forEach((layer, at) => {
        for (const [from, to, count] of batch.copies) {
          layer.set(packed[at]!.subarray(from * width, (from + count) * width), to * width);
        }
      });
    }
    return layers;
  }

  const label = `Embedding with ${name}`;
  try {
    for (const [index, part] of inBatches(aligned, formulasPerPart).entries()) {
      const batches = packBatches(part, layout, config.firstPosition, sharedPieces);
      const lengths = part.map(tokenCount);
      const tokens = lengths.reduce((total, length) => total + length, 0);
      const inputs = batches.map(({ input, copies }) => [
        Object.values(input).map((values: Int32Array) => sha256(new Uint8Array(values.buffer))),
        copies,
      ]);
      const report = (share: number): void =>
        progress?.(label, index * formulasPerPart + share * part.length, aligned.length);
      const key = sha256(JSON.stringify([identity, inputs]));
      await visit({ lengths, key, compute: (spare) => compute(batches, tokens, report, spare) });
    }
    progress?.(label, aligned.length, aligned.length);
  } finally {
    await program?.release();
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

/** The token vectors of formulas, in memory: `result[layer][formula]`. */
export async function embed(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  options: EmbedOptions = {},
): Promise<Float32Array[][]> {
  const { blocks, width } = checkpoint.config;
  const layers = Array.from({ length: blocks + 1 }, (): Float32Array[] => []);
  const { aligned } = await tokenizeFormulas(checkpoint, formulas, options);
  await visitParts(checkpoint, aligned, { ...options, precision: 'float32' }, async (part) => {
    (await part.compute()).forEach((vectors, layer) => {
      layers[layer]!.push(...byFormula(vectors as Float32Array, part.lengths, width));
    });
  });
  return layers;
}
