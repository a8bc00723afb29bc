import { attention, gelu, layerNorm, linear, sameAs, segmentMask } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { EncoderConfig } from './config.ts';

/** Rows that each hold several formulas end to end. All are [rows, length]. */
export interface PackedRows<T> {
  pieces: T;
  /** Each formula counts its own positions. */
  positions: T;
  /** Pieces see each other only where this number is the same. */
  segments: T;
  /** The place in the row where the vector of a piece's token goes, or −1. */
  slots: T;
}

/** BERT and RoBERTa. Returns every layer's piece vectors, each [rows × length, width]. */
export function hiddenStates(
  config: EncoderConfig,
  weight: (name: string) => tf.Tensor,
  input: Omit<PackedRows<tf.Tensor>, 'slots'> & { types?: tf.Tensor },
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
  const mask = segmentMask(input.segments);
  function selfAttention(name: string, x: tf.Tensor): tf.Tensor {
    const part = (role: string): tf.Tensor => dense(`${name}.${role}`, x);
    return attention(
      { query: part('query'), key: part('key'), value: part('value') },
      mask,
      config.heads,
    );
  }

  const typed = tf.add(
    embedded('word', input.pieces),
    embedded('token_type', input.types ?? tf.zeros([1], 'int32')),
  );
  const states = [normalised('embeddings', tf.add(typed, embedded('position', input.positions)))];
  for (let block = 0; block < config.blocks; block++) {
    const [at, x] = [`encoder.layer.${block}`, states[block]!];
    const attended = withResidual(
      `${at}.attention.output`,
      selfAttention(`${at}.attention.self`, x),
      x,
    );
    const inner = gelu(dense(`${at}.intermediate.dense`, attended));
    states.push(withResidual(`${at}.output`, inner, attended));
  }
  return states;
}

/** A token's vector is the mean of its pieces'. Each result is [rows, length, width]. */
export function tokenVectors(states: tf.Tensor[], slots: tf.Tensor): tf.Tensor[] {
  const [rows, length] = slots.shape as [number, number];
  const places = tf.tensor(
    Int32Array.from({ length }, (_, place) => place),
    [1, length],
    'int32',
  );
  // [rows, token, piece]
  const members = sameAs(places, slots);
  const means = tf.div(members, tf.maximum(tf.sum(members, -1, true), 1));
  return states.map((state) => tf.matMul(means, tf.reshape(state, [rows, length, -1])));
}
