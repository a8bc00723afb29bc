import { attention, gelu, layerNorm, linear, sameAs, segmentMask } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { Activation, EncoderConfig } from './config.ts';
import { blockNames } from '../weights/weights.ts';

/** Rows that each hold several formulas end to end. */
export interface PackedRows<T> {
  pieces: T;
  /** Each formula counts its own positions. */
  positions: T;
  /** Pieces see each other only where this number is the same. */
  segments: T;
  /** The place in the row where the vector of a piece's token goes, or −1. */
  slots: T;
  /** With these, each place's vector is instead the mean of the pieces from its slot to its end. */
  ends?: T;
}

const activations: Record<Activation, (x: tf.Tensor) => tf.Tensor> = {
  gelu,
  geluTanh: (x) => gelu(x, 'tanh'),
  quickGelu: (x) => tf.mul(x, tf.sigmoid(tf.mul(x, 1.702))),
  relu: (x) => tf.relu(x),
  silu: (x) => tf.mul(x, tf.sigmoid(x)),
  mish: (x) => tf.mul(x, tf.tanh(tf.softplus(x))),
  tanh: (x) => tf.tanh(x),
};

/** Cuts [places, width] into the parts that lie on each shelf, given as [rows, length]. */
function byShelf(x: tf.Tensor, shelves: readonly tf.Tensor[]): tf.Tensor[] {
  return shelves.length === 1
    ? [x]
    : tf.split(
        x,
        shelves.map(({ size }) => size),
      );
}

/**
 * BERT and its kin. `segments` is [rows, length], or one such for each shelf of rows.
 * Returns every layer's piece vectors, each [places, width].
 */
export function hiddenStates(
  config: EncoderConfig,
  weight: (name: string) => tf.Tensor,
  input: Pick<PackedRows<tf.Tensor>, 'pieces' | 'positions'> & {
    segments: tf.Tensor | tf.Tensor[];
    types?: tf.Tensor;
  },
): tf.Tensor[] {
  const dense = (name: string, x: tf.Tensor): tf.Tensor =>
    linear(x, weight(`${name}.weight`), weight(`${name}.bias`));
  const normalised = (name: string, x: tf.Tensor): tf.Tensor =>
    layerNorm(
      x,
      weight(`${name}.LayerNorm.weight`),
      weight(`${name}.LayerNorm.bias`),
      config.epsilon,
    );
  const withResidual = (name: string, x: tf.Tensor, residual: tf.Tensor): tf.Tensor =>
    normalised(name, tf.add(dense(`${name}.dense`, x), residual));
  const embedded = (table: string, ids: tf.Tensor): tf.Tensor =>
    tf.gather(weight(`embeddings.${table}_embeddings.weight`), tf.reshape(ids, [-1]));
  const shelves = [input.segments].flat();
  const masks = shelves.map(segmentMask);
  function selfAttention(name: string, x: tf.Tensor): tf.Tensor {
    const [query, key, value] = ['query', 'key', 'value'].map((role) =>
      byShelf(dense(`${name}.${role}`, x), shelves),
    );
    return tf.concat(
      masks.map((mask, at) =>
        attention({ query: query![at]!, key: key![at]!, value: value![at]! }, mask, config.heads),
      ),
    );
  }

  const words = embedded('word', input.pieces);
  const typed = config.tokenTypes
    ? tf.add(words, embedded('token_type', input.types ?? tf.zeros([1], 'int32')))
    : words;
  const first = normalised('embeddings', tf.add(typed, embedded('position', input.positions)));
  const states = [
    config.embeddingWidth ? dense('encoder.embedding_hidden_mapping_in', first) : first,
  ];
  const activate = activations[config.activation ?? 'gelu'];
  for (const at of blockNames(config)) {
    const x = states.at(-1)!;
    const attended = withResidual(
      `${at}.attention.output`,
      selfAttention(`${at}.attention.self`, x),
      x,
    );
    const inner = activate(dense(`${at}.intermediate.dense`, attended));
    states.push(withResidual(`${at}.output`, inner, attended));
  }
  return states;
}

/** 1 where a place lies before a bound: [1, length] and [rows, token] give [rows, token, piece]. */
const before = (places: tf.Tensor, bounds: tf.Tensor): tf.Tensor =>
  tf.cast(tf.less(tf.expandDims(places, -2), tf.expandDims(bounds, -1)), 'float32');

/** A token's vector is the mean of its pieces'. `slots` and `ends` are [rows, length] for each shelf. */
export function tokenVectors(
  states: tf.Tensor[],
  slots: tf.Tensor[],
  ends?: tf.Tensor[],
): tf.Tensor[] {
  const means = slots.map((shelf, at) => {
    const length = shelf.shape[1]!;
    const places = tf.tensor(
      Int32Array.from({ length }, (_, place) => place),
      [1, length],
      'int32',
    );
    // [rows, token, piece]
    const members = ends
      ? tf.sub(before(places, ends[at]!), before(places, shelf))
      : sameAs(places, shelf);
    return tf.div(members, tf.maximum(tf.sum(members, -1, true), 1));
  });
  const pooled = (pieces: tf.Tensor, at: number): tf.Tensor =>
    tf.reshape(tf.matMul(means[at]!, tf.reshape(pieces, [...slots[at]!.shape, -1])), pieces.shape);
  return states.map((state) => tf.concat(byShelf(state, slots).map(pooled)));
}
