import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import {
  attention,
  compile,
  gelu,
  graphDigest,
  layerNorm,
  linear,
  rmsNorm,
  rotate,
  segmentMask,
} from '../src/index.ts';
import { kernels } from '../src/trace/kernels.ts';
import { seededRandom, uniformValues } from '@mathlens/core/random';
import { fromHalf } from '@mathlens/core/safetensors';

const positive = (x) => tf.add(tf.abs(x), 0.5);
const ids = () => tf.tensor([2, 0, 2, 3, 2, 1], [2, 3], 'int32');

// prettier-ignore
const cases = [
  ['abs', [[3, 4]], tf.abs],
  ['erf', [[3, 4]], tf.erf],
  ['exp and log', [[3, 4]], (x) => tf.add(tf.exp(x), tf.log(positive(x)))],
  ['relu', [[3, 4]], tf.relu],
  ['sigmoid and tanh', [[3, 4]], (x) => tf.mul(tf.sigmoid(x), tf.tanh(tf.neg(x)))],
  ['softplus', [[3, 4]], tf.softplus],
  ['sqrt and square', [[3, 4]], (x) => tf.sub(tf.sqrt(positive(x)), tf.square(x))],
  ['rsqrt', [[3, 4]], (x) => tf.rsqrt(positive(x))],
  ['sin and cos', [[3, 4]], (x) => tf.mul(tf.sin(x), tf.cos(tf.mul(x, 3)))],
  ['broadcast arithmetic', [[2, 1, 4], [3, 1]], (a, b) => tf.div(tf.mul(a, tf.sub(a, b)), positive(b))],
  ['pow', [[3, 4], [4]], (a, b) => tf.pow(positive(a), b)],
  ['maximum and minimum', [[3, 4], [3, 4]], (a, b) => tf.sub(tf.maximum(a, b), tf.minimum(a, tf.mul(b, 2)))],
  ['where', [[3, 4], [3, 4], [4]], (a, b, c) => tf.where(tf.tensor([1, 0, 0, 1], [4], 'bool'), a, tf.mul(b, c))],
  ['sum', [[2, 3, 4]], (x) => tf.sum(x, [0, 2])],
  ['mean', [[2, 3, 4]], (x) => tf.mul(x, tf.mean(x, -1, true))],
  ['max', [[2, 3, 4]], (x) => tf.max(x, 1)],
  ['softmax', [[2, 3, 4]], (x) => tf.softmax(x)],
  ['log softmax', [[3, 4]], (x) => tf.logSoftmax(x)],
  ['product', [[3, 4], [4, 5]], tf.matMul],
  ['product, first transposed', [[4, 3], [4, 5]], (a, b) => tf.matMul(a, b, true, false)],
  ['product, both transposed', [[4, 3], [5, 4]], (a, b) => tf.matMul(a, b, true, true)],
  ['batched product', [[2, 2, 3, 4], [2, 2, 5, 4]], (a, b) => tf.matMul(a, b, false, true)],
  ['Gram matrix', [[2, 3, 4]], (x) => tf.matMul(x, x, false, true)],
  ['transpose and reshape', [[2, 3, 4]], (x) => tf.reshape(tf.transpose(x, [1, 2, 0]), [-1, 2])],
  ['expand and tile', [[2, 3]], (x) => tf.tile(tf.expandDims(x, 1), [1, 2, 2])],
  ['slice and pad', [[4, 5]], (x) => tf.pad(tf.slice(x, [1, 2], [2, -1]), [[1, 0], [2, 3]], 0.5)],
  ['concat and split', [[2, 3], [2, 5]], (a, b) => tf.mul(...tf.split(tf.concat([a, b], -1), 2, 1))],
  ['stack and unstack', [[2, 3, 4]], (x) => tf.stack(tf.unstack(x, 1).reverse(), 2)],
  ['gather, with repeats', [[5, 4]], (x) => tf.gather(x, tf.reshape(ids(), [6]))],
  ['gather along a later axis', [[2, 5]], (x) => tf.gather(x, tf.reshape(ids(), [6]), 1)],
  ['constants', [[2, 3]], (x) => tf.add(tf.mul(x, tf.fill([2, 3], 3)), tf.mul(tf.onesLike(x), tf.cast(ids(), 'float32')))],
  ['linear', [[3, 4], [5, 4], [5]], linear],
  ['attention', [[6, 4], [6, 4], [6, 4]], (query, key, value) => attention({ query, key, value }, segmentMask(ids()), 2)],
  ['attention with grouped keys', [[6, 8], [6, 4], [6, 4]], (query, key, value) => attention({ query, key, value }, segmentMask(ids()), 4, 0.3)],
  ['linear without a bias', [[3, 4], [5, 4]], linear],
  ['rotation', [[3, 8], [3, 2], [3, 2]], (x, cos, sin) => rotate(x, { cos, sin }, 2)],
  ['rotation of a part of each head', [[3, 14], [3, 2], [3, 2]], (x, cos, sin) => rotate(x, { cos, sin }, 2)],
  ['RMS norm', [[3, 4], [4]], (x, gain) => rmsNorm(x, gain, 0.1)],
  ['gelu', [[3, 4]], gelu],
  ['gelu, by tanh', [[3, 4]], (x) => gelu(x, 'tanh')],
  ['layer norm', [[3, 4], [4], [4]], (x, gain, bias) => layerNorm(x, gain, bias, 1e-5)],
];

function definitionOf(shapes, operation, withGradients) {
  return {
    inputs: Object.fromEntries(shapes.map((shape, i) => [`x${i}`, { shape }])),
    compute: (inputs) => {
      const tensors = Object.values(inputs);
      const value = operation(...tensors);
      if (!withGradients) return { value };
      // Uneven weights, so that a gradient sent to the wrong element shows.
      const weights = tf.tensor(uniformValues(value.size, 1, seededRandom('weights')), value.shape);
      const loss = (...values) => tf.sum(tf.mul(operation(...values), weights));
      return { value, ...tf.grads(loss)(tensors) };
    },
  };
}

describe.each([
  ['values', false],
  ['gradients', true],
])('traced %s match the eager cpu backend', (_, withGradients) => {
  test.each(cases)('%s', async (name, shapes, operation) => {
    const definition = definitionOf(shapes, operation, withGradients);
    const random = seededRandom(name);
    const data = shapes.map((shape) => uniformValues(tf.util.sizeFromShape(shape), 2, random));
    const named = (values) => Object.fromEntries(values.map((value, i) => [`x${i}`, value]));
    const traced = await (await compile(definition, { threads: 1 })).run(named(data));
    expect(tf.getBackend()).toBe('cpu');
    const eager = definition.compute(named(data.map((values, i) => tf.tensor(values, shapes[i]))));
    expect(Object.keys(traced)).toHaveLength(withGradients ? shapes.length + 1 : 1);
    for (const [output, tensor] of Object.entries(eager)) {
      const expected = [...tensor.dataSync()].map((value) => expect.closeTo(value, 4));
      expect([...traced[output]], output).toEqual(expected);
    }
  });
});

test('the cases reach every kernel', () => {
  const reached = new Set();
  const originals = Object.keys(kernels).map((name) => tf.getKernel(name, 'onnx-trace'));
  const functions = originals.map((kernel) => kernel.kernelFunc);
  originals.forEach((kernel, i) => {
    kernel.kernelFunc = (call) => (reached.add(kernel.kernelName), functions[i](call));
  });
  for (const [, shapes, operation] of cases) graphDigest(definitionOf(shapes, operation, true));
  originals.forEach((kernel, i) => (kernel.kernelFunc = functions[i]));
  expect(Object.keys(kernels).filter((name) => !reached.has(name))).toEqual([]);
});

test('float16 enters and leaves a program', async () => {
  const program = await compile({
    inputs: { x: { shape: [3], type: 'float16' } },
    compute: ({ x }) => ({ full: tf.div(x, 3), half: tf.div(x, 3) }),
    halfOutputs: ['half'],
  });
  const { full, half } = await program.run({ x: Uint16Array.of(0x3c00, 0xc200, 0) });
  expect([...full]).toEqual([Math.fround(1 / 3), -1, 0]);
  expect([...fromHalf(half)]).toEqual([0.333251953125, -1, 0]);
});

test('an input of the wrong size is refused by name', async () => {
  const program = await compile(definitionOf([[2, 2]], tf.abs, false));
  await expect(program.run({ x0: new Float32Array(3) })).rejects.toThrow('x0 has 3 numbers');
});

test('a function that fails in tracing leaves the eager backend in place', () => {
  expect(() => graphDigest(definitionOf([[2]], (x) => x.dataSync(), false))).toThrow('cannot read');
  expect(tf.add(1, 2).dataSync()[0]).toBe(3);
});

test('the digest follows the graph and nothing else', () => {
  const digest = (operation) => graphDigest(definitionOf([[2]], operation, false));
  expect(digest((x) => tf.mul(x, 2))).toBe(digest((y) => tf.mul(tf.clone(y), 1 + 1)));
  expect(digest((x) => tf.mul(x, 2))).not.toBe(digest((x) => tf.mul(x, 3)));
});

test('a result may be an input, a constant or another result', async () => {
  const program = await compile({
    inputs: { x: { shape: [1] } },
    compute: ({ x }) => {
      const twice = tf.mul(x, 2);
      return { x, fixed: tf.tensor([1, 2]), twice, again: twice, more: tf.add(twice, 1) };
    },
  });
  const results = Object.values(await program.run({ x: Float32Array.of(3) }));
  expect(results.map((values) => [...values])).toEqual([[3], [1, 2], [6], [6], [7]]);
});
