// The graphs from a batch to token vectors: those that run, and the one that the store's keys hash.
import type { Arithmetic, Definition } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { EncoderConfig } from './architectures/config.ts';
import { parametersOf } from './architectures/lookup.ts';
import { int8Weights } from './arithmetic.ts';
import type { BatchPlan } from './batching/batch-plan.ts';
import type { BatchLayout, PackedRows } from './batching/batches.ts';
import { forward } from './forward.ts';
import { tokenVectors } from './pooling.ts';
import type { Weights, WeightSelection } from './weights/weights.ts';

export type Precision = 'float32' | 'float16';

export const largestHalf = 65504;

/** What a model's graph depends on, besides its config. */
export interface GraphVariant extends BatchPlan {
  precision: Precision;
  /** Whether tokens may share pieces, as in a written formula. */
  sharedPieces: boolean;
  /** For a decoder whose batches share prefixes: how many a batch holds. */
  prefixes?: number;
  /** By default `float32`. */
  arithmetic?: Arithmetic;
}

/** A part of a forward pass, and those of its layers whose token vectors are wanted. */
export interface Stretch extends WeightSelection {
  to: number;
  layers: readonly number[];
}

const bucketSizes = (layout: BatchLayout): number[] =>
  layout.map(({ rows, length }) => rows * length);

function inputsOf(
  config: EncoderConfig,
  { layout, sharedPieces, prefixes }: GraphVariant,
  { from, to, pieces }: Stretch,
): Definition['inputs'] {
  const places = bucketSizes(layout).reduce((a, b) => a + b);
  const grid = { shape: [places], type: 'int32' as const };
  const computed = { ...grid, shape: [prefixes ?? places] };
  const weights = parametersOf(config, { from, to }).map(({ name, shape, rowPerPiece }) => [
    name,
    { shape: pieces && rowPerPiece ? shape.with(0, pieces.length) : shape },
  ]);
  return {
    pieces: computed,
    positions: computed,
    segments: grid,
    slots: grid,
    ...(sharedPieces && { ends: grid }),
    ...(prefixes && { prefixAt: grid, placeOf: computed }),
    ...(from !== undefined && { states: { shape: [...computed.shape, config.width] } }),
    ...Object.fromEntries(weights),
  };
}

/** The token vectors of the wanted layers, and the pieces' states at the stretch's end. */
function passOver(
  config: EncoderConfig,
  layout: BatchLayout,
  { from, to, layers }: Stretch,
  inputs: Record<string, tf.Tensor>,
): { vectors: tf.Tensor[]; states: tf.Tensor } {
  const { pieces, positions, segments, slots, ends } = inputs as unknown as PackedRows<tf.Tensor>;
  const { prefixAt, placeOf } = inputs;
  const prefixes = prefixAt && placeOf && { prefixAt, placeOf };
  // [places] to [rows, length] for each length bucket
  const inRows = (places: tf.Tensor): tf.Tensor[] =>
    tf
      .split(places, bucketSizes(layout))
      .map((bucket, at) => tf.reshape(bucket, [layout[at]!.rows, -1]));
  const computed = forward({
    config,
    weight: (name) => inputs[name]!,
    batch: { pieces, positions, segments: inRows(segments), prefixes },
    from: from === undefined ? undefined : { layer: from, states: inputs.states! },
    to,
  });
  const wanted = layers.map((layer) => computed.at(layer - to - 1)!);
  const atPlaces = wanted.map((states) => (prefixAt ? tf.gather(states, prefixAt) : states));
  const vectors = tokenVectors(atPlaces, inRows(slots), ends && inRows(ends));
  return { vectors, states: computed.at(-1)! };
}

/**
 * The whole pass, with the weights as inputs so that it is hashed without loading them. It is never
 * run: it stands for every way to cut the pass into stretches. Users' stores depend on each output.
 */
export function keyDefinition(config: EncoderConfig, variant: GraphVariant): Definition {
  const layers = Array.from({ length: config.blocks + 1 }, (_, layer) => layer);
  const whole = { to: config.blocks, layers };
  return {
    inputs: inputsOf(config, variant, whole),
    int8Weights: variant.arithmetic === 'int8' ? int8Weights(config, whole) : undefined,
    halfOutputs: variant.precision === 'float16' ? layers.map(String) : [],
    compute(inputs) {
      const { vectors } = passOver(config, variant.layout, whole, inputs);
      const largest = tf.stack(vectors.map((layer) => tf.max(tf.abs(layer))));
      return { ...Object.fromEntries(vectors.entries()), largest, sum: tf.sum(vectors.at(-1)!) };
    },
  };
}

/**
 * Gives `vectors.K` for each wanted layer, and with `continued` the `states` for the next stretch.
 * In float16 a token's vector is divided by its entry in `scales.K`, which is 1 unless it would not fit.
 */
export function stretchDefinition(
  config: EncoderConfig,
  variant: GraphVariant,
  stretch: Stretch & { continued: boolean },
  weights: Weights,
): Definition {
  const { layers, continued } = stretch;
  const half = variant.precision === 'float16';
  return {
    inputs: inputsOf(config, variant, stretch),
    constants: Object.fromEntries(weights),
    int8Weights: variant.arithmetic === 'int8' ? int8Weights(config, stretch) : undefined,
    halfOutputs: half ? layers.map((layer) => `vectors.${layer}`) : [],
    compute(inputs) {
      const { vectors, states } = passOver(config, variant.layout, stretch, inputs);
      // A maximum may ignore NaN, but a sum does not. A NaN in any layer reaches the last one.
      const outputs: Record<string, tf.Tensor> = { sum: tf.sum(states) };
      if (continued) outputs.states = states;
      layers.forEach((layer, at) => {
        let values = vectors[at]!;
        if (half) {
          const scales = tf.maximum(tf.div(tf.max(tf.abs(values), 1, true), largestHalf), 1);
          outputs[`scales.${layer}`] = scales;
          values = tf.div(values, scales);
        }
        outputs[`vectors.${layer}`] = values;
      });
      return outputs;
    },
  };
}
