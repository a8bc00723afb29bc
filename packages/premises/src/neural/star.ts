import { attention, layerNorm, segmentMask } from '@mathlens/compute';
import type { Parameters } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import { placesOn, type Frame, type Shelf } from './frame.ts';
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

/** A linear map's matrix is [in, out]. */
export function parameterShapes({
  streams,
  vocabulary,
  width,
  hidden,
}: Architecture): Parameters<number[]> {
  const shapes: Parameters<number[]> = {};
  const linear = (name: string, from: number, to: number): void => {
    Object.assign(shapes, { [`${name}.weight`]: [from, to], [`${name}.bias`]: [to] });
  };
  streams.forEach(({ name, attends, entry }, stream) => {
    shapes[`${name}.embedding`] = [vocabulary[stream]!, width];
    // For each direction, the input, forget and output gates and the candidate.
    shapes[entry] = [width, 8 * hidden];
    if (!attends) return;
    for (const part of ['query', 'key', 'value', 'mix', 'inner', 'outer'])
      linear(`${name}.${part}`, width, width);
    for (const norm of [1, 2])
      for (const part of ['gain', 'bias']) shapes[`${name}.norm${norm}.${part}`] = [width];
  });
  Object.assign(shapes, { 'lstm.recurrent': [2, hidden, 4 * hidden], 'lstm.bias': [8 * hidden] });
  linear('statement', 2 * hidden, width);
  linear('pair', 4 * width, width);
  linear('answer', width, 1);
  return shapes;
}

const linear = (p: Tensors, name: string, x: tf.Tensor): tf.Tensor =>
  tf.add(tf.matMul(x, p[`${name}.weight`]!), p[`${name}.bias`]!);

/** Self-attention and a feed-forward layer, each with a residual and a layer norm. [places, width] */
function attentionBlock(
  p: Tensors,
  name: string,
  x: tf.Tensor,
  layout: { shelves: Shelf[]; segments: tf.Tensor; heads: number },
): tf.Tensor {
  const { shelves, heads } = layout;
  const byShelf = (values: tf.Tensor): tf.Tensor[] =>
    tf.split(
      values,
      shelves.map((shelf) => placesOn([shelf])),
    );
  const [query, key, value] = ['query', 'key', 'value'].map((part) =>
    byShelf(linear(p, `${name}.${part}`, x)),
  );
  const mixed = byShelf(layout.segments).map((segments, at) => {
    const mask = segmentMask(tf.reshape(segments, [shelves[at]!.rows, -1]));
    return attention({ query: query![at]!, key: key![at]!, value: value![at]! }, mask, heads);
  });
  const normalised = (norm: number, values: tf.Tensor): tf.Tensor =>
    layerNorm(values, p[`${name}.norm${norm}.gain`]!, p[`${name}.norm${norm}.bias`]!, 1e-5);
  const attended = normalised(1, tf.add(x, linear(p, `${name}.mix`, tf.concat(mixed))));
  const inner = tf.relu(linear(p, `${name}.inner`, attended));
  return normalised(2, tf.add(attended, linear(p, `${name}.outer`, inner)));
}

/** `gather`, where no row that matters is taken twice: its gradient is then a gather too. */
function reordered(rows: tf.Tensor, order: tf.Tensor, inverse: tf.Tensor): tf.Tensor {
  return tf.customGrad((x) => ({
    value: tf.gather(x as tf.Tensor, order),
    gradFunc: (dy: tf.Tensor) => tf.gather(tf.concat([dy, tf.zeros([1, dy.shape[1]!])]), inverse),
  }))(rows);
}

/** Both directions at once, from a zero state. `carried` is 0 where a lane begins a new statement. */
function lstm(recurrent: tf.Tensor, entering: tf.Tensor, carried: tf.Tensor): tf.Tensor {
  const carry = tf.unstack(carried);
  const [, , lanes, gates] = entering.shape as [number, number, number, number];
  let output: tf.Tensor = tf.zeros([2, lanes, gates / 4]);
  let cell = output;
  // [time, direction, lane, hidden]
  return tf.stack(
    tf.unstack(entering).map((entry, time) => {
      const sums = tf.add(entry, tf.matMul(tf.mul(output, carry[time]!), recurrent));
      const [input, forget, shown, candidate] = tf.split(sums, 4, 2) as [
        tf.Tensor,
        tf.Tensor,
        tf.Tensor,
        tf.Tensor,
      ];
      cell = tf.add(
        tf.mul(tf.sigmoid(forget), tf.mul(cell, carry[time]!)),
        tf.mul(tf.sigmoid(input), tf.tanh(candidate)),
      );
      return (output = tf.mul(tf.sigmoid(shown), tf.tanh(cell)));
    }),
  );
}

/** The vector of each statement in a filled frame: [statements, width]. */
export function statementVectors(
  { streams, heads, hidden, frame }: Architecture & { frame: Frame },
  p: Tensors,
  batch: Tensors,
  dropout: Dropout = (x) => x,
): tf.Tensor {
  const entries = streams.map(({ name, attends, entry }, stream) => {
    const embedded = dropout(
      tf.gather(p[`${name}.embedding`]!, batch[`ids${stream}`]!),
      `stream${stream}`,
    );
    const layout = {
      shelves: frame.streams[stream]!,
      segments: batch[`segments${stream}`]!,
      heads,
    };
    return tf.matMul(attends ? attentionBlock(p, name, embedded, layout) : embedded, p[entry]!);
  });
  // [places × direction, 4 × hidden]
  const entering = tf.reshape(tf.add(tf.concat(entries), p['lstm.bias']!), [-1, 4 * hidden]);
  const steps = tf.reshape(reordered(entering, batch.order!, batch.inverse!), [
    frame.lanes.length,
    2,
    frame.lanes.rows,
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
