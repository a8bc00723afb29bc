// The kernels that differ when a function's dense layers run in 8-bit integers.
import { isDeepStrictEqual } from 'node:util';
import type { Builder, Value } from './builder.ts';
import {
  hadamard,
  largestWeight,
  quantizeWeights,
  type MatrixShape,
  type QuantizedWeights,
} from './int8-weights.ts';
import { cast, kernels, type Kernel } from './kernels.ts';

/** A matrix by which rows are multiplied in integers. */
export interface Int8Weight {
  /** Its name among the function's inputs. */
  name: string;
  /** Saves mixing the rows' channels, where none of them is far larger than the rest. */
  unmixed?: boolean;
}

/** By their names in the graph, with their numbers if those are fixed. */
type Int8Weights = ReadonlyMap<string, Int8Weight & { values?: Float32Array }>;

/** A number is `scale × (byte − zero)`, with a scale for each row. */
interface QuantizedRows {
  bytes: string;
  zero: number;
  /** [rows, 1] */
  scales: string;
}

/** The scale of a row of zeros. */
const leastScale = 1e-30;

/** GELU is never below −0.17, so only a few of the 256 bytes are kept for negative numbers. */
const afterGelu = { zero: 16, leastScale: 0.1701 / 16 };

const scalar = (build: Builder, value: number): Value => build.filled(value, 'float32', []);

/** The largest power of two up to 32 that divides a width. */
const groupFor = (width: number): number => Math.min(32, width & -width);

/**
 * A few channels of a trained model are far larger than the rest, and would take up a row's whole
 * range. Mixing each group of channels spreads them out, and mixing the weights alike undoes it.
 */
function mixed(build: Builder, x: Value, group: number): Value {
  if (group === 1) return x;
  const matrix = new Float32Array(group * group);
  for (let at = 0; at < group; at++) matrix[at * group + at] = 1;
  hadamard(matrix, group);
  const groups = build.node('Reshape', [x, build.integers([-1, group])]);
  const product = build.node('MatMul', [groups, build.constant(matrix, 'float32', [group, group])]);
  return { ...x, name: build.node('Reshape', [product, build.integers(x.shape)]) };
}

/** Each row has a scale of its own, so its bytes do not depend on the other rows. */
function quantizeRows(build: Builder, x: Value, isGelu: boolean): QuantizedRows {
  const [rows, width] = x.shape as [number, number];
  const ofRows = (operator: string): string => build.node(operator, [x, build.integers([1])]);
  const zero = isGelu ? afterGelu.zero : 128;
  const above = build.node('Div', [ofRows('ReduceMax'), scalar(build, 255 - zero)]);
  const below = isGelu
    ? scalar(build, afterGelu.leastScale)
    : build.node('Div', [ofRows('ReduceMin'), scalar(build, -zero)]);
  const scales = build.node('Max', [above, below, scalar(build, leastScale)]);
  const zeros = build.filled(zero, 'uint8', [rows, 1]);
  // As one block a row, and not as a scale along an axis, the rows are shared out among threads.
  const bytes = build.node('QuantizeLinear', [x, scales, zeros], { axis: 1, block_size: width });
  return { bytes, zero, scales };
}

/** Graphs for several layouts share their weights, which are then rounded once. */
const roundedWeights = new WeakMap<Float32Array, QuantizedWeights & { shape: MatrixShape }>();

function integerWeights(
  build: Builder,
  weight: Value,
  values: Float32Array | undefined,
  shape: MatrixShape,
): [integers: string, scales: Value | string] {
  // A graph whose weights are inputs is only hashed, and this node stands for their rounding.
  if (!values)
    return [build.node('QuantizeWeights', [weight], { largestWeight, group: shape.group }), weight];
  if (!isDeepStrictEqual(roundedWeights.get(values)?.shape, shape))
    roundedWeights.set(values, { ...quantizeWeights(values, shape), shape });
  const { integers, scales } = roundedWeights.get(values)!;
  return [
    // The runtime transposes a constant once, when it loads the graph.
    build.node('Transpose', [build.constant(integers, 'int8', [shape.outputs, shape.inputs])]),
    build.constant(scales, 'float32', [shape.outputs]),
  ];
}

/**
 * ONNX Runtime's own softmax adds in an order that depends on where a text lies in its row. Rounding
 * to bytes would blow that last bit up, block by block. In float64 the order does not show.
 */
function steadySoftmax(build: Builder, logits: Value, axis: number): Value {
  const axes = build.integers([axis]);
  const shifted = build.node('Sub', [logits, build.node('ReduceMax', [logits, axes])]);
  const powers: Value = {
    name: build.node('Exp', [shifted]),
    type: 'float32',
    shape: logits.shape,
  };
  const sums = build.node('ReduceSum', [cast(build, powers, 'float64'), axes]);
  const divisors = build.node('Cast', [sums], { to: { type: 'float32' } });
  return { ...powers, name: build.node('Div', [powers, divisors]) };
}

/** For one trace: an input that several layers read, as queries, keys and values do, is rounded once. */
export function int8Kernels(weights: Int8Weights): Record<string, Kernel> {
  const rounded = new Map<string, QuantizedRows>();
  const gelus = new Set<string>();

  function product(build: Builder, x: Value, weight: Value, inputsFirst: boolean): Value {
    const inputs = x.shape[1]!;
    const { unmixed, values } = weights.get(weight.name)!;
    const group = unmixed ? 1 : groupFor(inputs);
    const key = `${x.name} ${group}`;
    if (!rounded.has(key)) {
      const channels = mixed(build, x, group);
      rounded.set(key, quantizeRows(build, channels, gelus.has(channels.name)));
    }
    const rows = rounded.get(key)!;
    const shape = { inputs, outputs: weight.shape[Number(inputsFirst)]!, inputsFirst, group };
    const [integers, scales] = integerWeights(build, weight, values, shape);
    // The operator takes one scale for all rows, so theirs are applied after it.
    const unscaled = build.node('com.microsoft:MatMulIntegerToFloat', [
      rows.bytes,
      integers,
      scalar(build, 1),
      scales,
      build.filled(rows.zero, 'uint8', []),
    ]);
    const name = build.node('Mul', [unscaled, rows.scales]);
    return { name, type: 'float32', shape: [x.shape[0]!, shape.outputs] };
  }

  /** The faster form with `tanh` is within 0.0005 of the exact one, far less than the rounding after it. */
  const gelu: Kernel = (build, { x }) => {
    const name = build.node('com.microsoft:FastGelu', [x!]);
    gelus.add(name);
    return { name, type: 'float32', shape: x!.shape };
  };

  return {
    Linear(build, inputs, attributes) {
      const { x, weight, bias } = inputs;
      if (!weights.has(weight!.name)) return kernels.Linear!(build, inputs, attributes);
      const result = product(build, x!, weight!, false);
      return { ...result, name: build.node('Add', [result, bias!]) };
    },
    BatchMatMul(build, inputs, attributes) {
      const { a, b } = inputs;
      const { transposeA, transposeB } = attributes as Record<string, boolean>;
      const isDense = weights.has(b!.name) && a!.shape.length === 2 && !transposeA;
      if (!isDense) return kernels.BatchMatMul!(build, inputs, attributes);
      return product(build, a!, b!, !transposeB);
    },
    Softmax: (build, { logits }, { dim }: { dim: number }) => steadySoftmax(build, logits!, dim),
    Gelu: gelu,
    GeluTanh: gelu,
  };
}
