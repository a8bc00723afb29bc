// Dense layers in 8-bit integers, against the same arithmetic done here in plain numbers.
import * as tf from '@tensorflow/tfjs';
import { seededRandom, uniformValues } from '@mathlens/core/random';
import { expect, test } from 'vitest';
import { compile, gelu, linear } from '../src/index.ts';

const [inputs, outputs] = [96, 37];
const random = seededRandom('int8');
const rowsOf = (count, scale) =>
  Array.from({ length: count }, () => [...uniformValues(inputs, scale, random)]);
const flat = (rows) => Float32Array.from(rows.flat());
const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
const bias = uniformValues(outputs, 1, random);

async function run(rows, matrix, compute, { engine, unmixed = true } = {}) {
  const program = await compile(
    {
      inputs: {
        x: { shape: [rows.length, inputs] },
        weight: { shape: [matrix.length, matrix[0].length] },
        bias: { shape: [outputs] },
      },
      constants: { weight: flat(matrix), bias },
      int8Weights: [{ name: 'weight', unmixed }],
      compute: ({ x, weight, bias }) => ({ y: compute(x, weight, bias) }),
    },
    { threads: 1, engine },
  );
  return [...(await program.run({ x: flat(rows) }).finally(program.release)).y];
}

function rounded(values, least, most) {
  const scale = Math.max(Math.max(...values) / most, Math.min(...values) / least);
  return values.map((value) => scale && scale * Math.round(value / scale));
}
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const products = (rows, matrix, shifts) =>
  rows.flatMap((row) => matrix.map((weights, at) => dot(row, weights) + (shifts?.[at] ?? 0)));
const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));

// Rows of very different sizes, and a row of zeros in each factor.
const rows = [...rowsOf(2, 1), ...rowsOf(1, 30), ...rowsOf(1, 0), ...rowsOf(1, 0.01)];
const matrix = [...rowsOf(outputs - 2, 0.1), ...rowsOf(1, 0), ...rowsOf(1, 0.4)];
const roundedMatrix = matrix.map((row) => rounded(row, -64, 64));
const roundedRows = rows.map((row) => rounded(row, -128, 127));

test.each([
  ['with a bias', matrix, linear, bias],
  ['without one', matrix, (x, weight) => linear(x, weight)],
  ['stored transposed', transposed(matrix), (x, weight) => tf.matMul(x, weight)],
])('a layer %s rounds each row and each output on its own', async (_, stored, layer, shifts) => {
  const found = await run(rows, stored, layer);
  expect(found).toEqual(closeTo(products(roundedRows, roundedMatrix, shifts), 4));
  expect(found).not.toEqual(closeTo(products(rows, matrix, shifts), 4));
});

/** Groups of 32 channels times the Hadamard matrix, whose signs are parities of shared bits. */
const mixed = (row) =>
  row.map((_, at) => {
    const group = row.slice(at - (at % 32), at - (at % 32) + 32);
    const signs = group.map(
      (_, other) => (-1) ** (at & other).toString(2).replaceAll('0', '').length,
    );
    return dot(group, signs) / Math.sqrt(32);
  });

test('mixing the channels keeps one large channel from drowning the others', async () => {
  const spiked = rowsOf(4, 1).map((row) => row.with(5, 40));
  const deaf = matrix.map((row) => row.with(5, 0));
  const found = await run(spiked, deaf, linear, { unmixed: false });
  const left = spiked.map((row) => rounded(mixed(row), -128, 127));
  const right = deaf.map((row) => rounded(mixed(row), -64, 64));
  expect(found).toEqual(closeTo(products(left, right, bias), 4));

  const exact = products(spiked, deaf, bias);
  const error = (values) => Math.hypot(...values.map((value, at) => value - exact[at]));
  expect(error(found)).toBeLessThan(error(await run(spiked, deaf, linear)) / 1.5);
});

test('the largest bytes do not saturate a sum of two products', async () => {
  const ones = [new Array(inputs).fill(1)];
  const extremes = matrix.map((row, at) => row.map(() => (at % 2 ? 1 : -1)));
  const found = await run(ones, extremes, (x, weight) => linear(x, weight));
  expect(found).toEqual(closeTo(products(ones, extremes), 4));
});

test("GELU's least value is not clipped, whatever the row's largest", async () => {
  const least = [-0.75, 0.2, 9].map((top) => [top, ...new Array(inputs - 1).fill(-0.75)]);
  const second = matrix.map((row) => row.map((_, at) => Number(at === 1)));
  const found = await run(least, second, (x, weight) => linear(gelu(x), weight));
  expect(found).toEqual(closeTo(new Array(found.length).fill(-0.17), 1.4));
});

test('other products stay in float32, and softmax is as ever', async () => {
  const layer = (x) => tf.softmax(tf.matMul(x, x, false, true));
  const expected = [...layer(tf.tensor(rows)).dataSync()];
  expect(await run(rows, matrix, layer)).toEqual(closeTo(expected, 5));
});

test.each(['onnx-cuda', 'tfjs-gpu'])('%s refuses', async (engine) => {
  await expect(run(rows, matrix, linear, { engine })).rejects.toThrow(
    `int8 runs only on the engine onnx-cpu, and not on ${engine}.`,
  );
});
