// A family that shares nothing with BERT: it is causal, has no position embeddings, holds its
// matrices as [in, out], and ends with a gain. A block adds the mean of `states × mix` so far.
import { countKey } from '../src/architectures/config.ts';

export const toy = {
  readConfig(file) {
    const keys = file.read({ depth: countKey(), size: countKey(), pieces: countKey() });
    return {
      architecture: file.architecture,
      blocks: keys.depth,
      width: keys.size,
      heads: 1,
      innerWidth: keys.size,
      vocabulary: keys.pieces,
      positions: 100,
      firstPosition: 0,
      tokenTypes: 0,
      epsilon: 0,
    };
  },
  prefixes: ['body'],
  parameters: ({ blocks, width, vocabulary }) => ({
    embed: [
      {
        name: 'table',
        shape: [vocabulary, width],
        initializer: { kind: 'normal', deviation: 1 },
        rowPerPiece: true,
      },
    ],
    blocks: Array.from({ length: blocks }, (_, index) => [
      {
        name: `mix.${index}`,
        shape: [width, width],
        initializer: { kind: 'normal', deviation: 0.3 },
      },
    ]),
    finish: [{ name: 'gain', shape: [width], initializer: { kind: 'constant', value: 2 } }],
  }),
  prepare: ({ ops: { tf, segmentMask } }, { segments }) =>
    segments.map((bucket) => {
      const places = tf.tensor1d([...new Array(bucket.shape[1]).keys()], 'int32');
      const isLater = tf.less(tf.expandDims(places, 1), tf.expandDims(places, 0));
      return tf.sub(segmentMask(bucket), tf.mul(tf.cast(isLater, 'float32'), 1e9));
    }),
  embed: ({ ops, weight }, { pieces }) => ops.tf.gather(weight('table'), pieces),
  block({ ops: { tf, selfAttention }, weight }, states, index, masks) {
    const project = (role) =>
      role === 'value' ? tf.matMul(states, weight(`mix.${index}`)) : tf.zerosLike(states);
    return tf.add(states, selfAttention(project, masks, 1));
  },
  finish: ({ ops, weight }, states) => ops.tf.mul(states, weight('gain')),
};
