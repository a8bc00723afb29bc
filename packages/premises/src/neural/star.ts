// The network of STAR and its variants: embeddings, attention, a BiLSTM and the pair classifier.
import { attention, layerNorm, segmentMask } from '@mathlens/compute';
import type { Parameters } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import { tokensIn, type BatchLayout, type Bucket } from './batch-layout.ts';
import type { SiameseSettings } from './settings.ts';
import type { Stream } from './streams.ts';

type Tensors = Parameters<tf.Tensor>;

export interface Architecture extends Pick<SiameseSettings, 'width' | 'hidden' | 'heads'> {
  streams: Stream[];
  /** The size of each stream's vocabulary. */
  vocabulary: number[];
}

/** Applied to the embeddings and to the statements' vectors, under these names. */
export type Dropout = (x: tf.Tensor, name: string) => tf.Tensor;

/** The LSTM's columns hold these in turn, first for one direction and then for the other. */
export const lstmGates = ['input', 'forget', 'output', 'candidate'] as const;
export type Gate = (typeof lstmGates)[number];

/** A linear map's matrix is [in, out]. */
const linearShapes = (name: string, from: number, to: number): Parameters<number[]> => ({
  [`${name}.weight`]: [from, to],
  [`${name}.bias`]: [to],
});

/** The parameters of `pairLogits`. */
export const classifierShapes = (width: number): Parameters<number[]> => ({
  ...linearShapes('pair', 4 * width, width),
  ...linearShapes('answer', width, 1),
});

export function parameterShapes({
  streams,
  vocabulary,
  width,
  hidden,
}: Architecture): Parameters<number[]> {
  const shapes: Parameters<number[]> = {};
  streams.forEach(({ name, attends, inputMatrix }, stream) => {
    shapes[`${name}.embedding`] = [vocabulary[stream]!, width];
    shapes[inputMatrix] = [width, 8 * hidden];
    if (!attends) return;
    for (const part of ['query', 'key', 'value', 'mix', 'inner', 'outer'])
      Object.assign(shapes, linearShapes(`${name}.${part}`, width, width));
    for (const norm of [1, 2])
      for (const part of ['gain', 'bias']) shapes[`${name}.norm${norm}.${part}`] = [width];
  });
  Object.assign(shapes, { 'lstm.recurrent': [2, hidden, 4 * hidden], 'lstm.bias': [8 * hidden] });
  return { ...shapes, ...linearShapes('statement', 2 * hidden, width), ...classifierShapes(width) };
}

export const linear = (p: Tensors, name: string, x: tf.Tensor): tf.Tensor =>
  tf.add(tf.matMul(x, p[`${name}.weight`]!), p[`${name}.bias`]!);

export const normalised = (p: Tensors, name: string, x: tf.Tensor): tf.Tensor =>
  layerNorm(x, p[`${name}.gain`]!, p[`${name}.bias`]!, 1e-5);

/** Self-attention and a feed-forward layer, each with a residual and a layer norm. [tokens, width] */
function attentionBlock(
  p: Tensors,
  name: string,
  x: tf.Tensor,
  packing: { buckets: Bucket[]; segments: tf.Tensor; heads: number },
): tf.Tensor {
  const { buckets, heads } = packing;
  const byBucket = (values: tf.Tensor): tf.Tensor[] =>
    tf.split(
      values,
      buckets.map((bucket) => tokensIn([bucket])),
    );
  const [query, key, value] = ['query', 'key', 'value'].map((part) =>
    byBucket(linear(p, `${name}.${part}`, x)),
  );
  const mixed = byBucket(packing.segments).map((segments, at) => {
    const mask = segmentMask(tf.reshape(segments, [buckets[at]!.rows, -1]));
    return attention({ query: query![at]!, key: key![at]!, value: value![at]! }, mask, heads);
  });
  const attended = normalised(
    p,
    `${name}.norm1`,
    tf.add(x, linear(p, `${name}.mix`, tf.concat(mixed))),
  );
  const inner = tf.relu(linear(p, `${name}.inner`, attended));
  return normalised(p, `${name}.norm2`, tf.add(attended, linear(p, `${name}.outer`, inner)));
}

/** `gather`, where no row that matters is taken twice: its gradient is then a gather too. */
function reordered(rows: tf.Tensor, order: tf.Tensor, inverse: tf.Tensor): tf.Tensor {
  return tf.customGrad((x) => ({
    value: tf.gather(x as tf.Tensor, order),
    gradFunc: (dy: tf.Tensor) => tf.gather(tf.concat([dy, tf.zeros([1, dy.shape[1]!])]), inverse),
  }))(rows);
}

/** Both directions at once, from a zero state. `carried` is 0 where a row begins a new statement. */
function lstm(recurrent: tf.Tensor, gateInputs: tf.Tensor, carried: tf.Tensor): tf.Tensor {
  const carry = tf.unstack(carried);
  const [, , rows, gates] = gateInputs.shape as [number, number, number, number];
  let output: tf.Tensor = tf.zeros([2, rows, gates / 4]);
  let cell = output;
  // [time, direction, row, hidden]
  return tf.stack(
    tf.unstack(gateInputs).map((stepInputs, time) => {
      const sums = tf.add(stepInputs, tf.matMul(tf.mul(output, carry[time]!), recurrent));
      const [inputGate, forgetGate, outputGate, candidate] = tf.split(sums, 4, 2) as [
        tf.Tensor,
        tf.Tensor,
        tf.Tensor,
        tf.Tensor,
      ];
      cell = tf.add(
        tf.mul(tf.sigmoid(forgetGate), tf.mul(cell, carry[time]!)),
        tf.mul(tf.sigmoid(inputGate), tf.tanh(candidate)),
      );
      output = tf.mul(tf.sigmoid(outputGate), tf.tanh(cell));
      return output;
    }),
  );
}

/** The vector of each statement in a batch: [statements, width]. */
export function statementVectors(
  { streams, heads, hidden, layout }: Architecture & { layout: BatchLayout },
  p: Tensors,
  batch: Tensors,
  dropout: Dropout = (x) => x,
): tf.Tensor {
  const streamInputs = streams.map(({ name, attends, inputMatrix }, stream) => {
    const embedded = dropout(
      tf.gather(p[`${name}.embedding`]!, batch[`ids${stream}`]!),
      `stream${stream}`,
    );
    const packing = {
      buckets: layout.streams[stream]!,
      segments: batch[`segments${stream}`]!,
      heads,
    };
    return tf.matMul(
      attends ? attentionBlock(p, name, embedded, packing) : embedded,
      p[inputMatrix]!,
    );
  });
  // [tokens × direction, 4 × hidden]
  const gateInputs = tf.reshape(tf.add(tf.concat(streamInputs), p['lstm.bias']!), [-1, 4 * hidden]);
  const steps = tf.reshape(reordered(gateInputs, batch.order!, batch.inverse!), [
    layout.lstm.length,
    2,
    layout.lstm.rows,
    -1,
  ]);
  const outputs = tf.reshape(lstm(p['lstm.recurrent']!, steps, batch.carried!), [-1, hidden]);
  const finals = tf.reshape(tf.gather(outputs, batch.ends!), [-1, 2 * hidden]);
  return dropout(linear(p, 'statement', finals), 'statements');
}

/** The log-odds that each `b` is a premise of its `a`. Both are [pairs, width]. */
export function pairLogits(p: Tensors, a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  const features = tf.concat([a, b, tf.abs(tf.sub(a, b)), tf.mul(a, b)], 1);
  return tf.reshape(linear(p, 'answer', tf.relu(linear(p, 'pair', features))), [-1]);
}
