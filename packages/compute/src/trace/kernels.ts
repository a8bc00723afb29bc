// The ONNX nodes that stand for each tfjs kernel.
import * as tf from '@tensorflow/tfjs';
import type { Builder, Value } from './builder.ts';
import type { Attribute, ElementType } from './graph.ts';

/**
 * Emits the ONNX nodes for one tfjs kernel. `inputs` and `attributes` have the names that tfjs
 * gives them; a kernel that takes a list of tensors gets them under their positions.
 */
export type Kernel = (
  build: Builder,
  inputs: Record<string, Value>,
  attributes: never,
) => Value | Value[];

type Inputs<Names extends string> = Record<Names, Value>;
type Axis = number | number[] | undefined;

const like = (value: Value, name: string): Value => ({
  name,
  type: value.type,
  shape: value.shape,
});

export function cast(build: Builder, x: Value, type: ElementType): Value {
  if (x.type === type) return x;
  return { name: build.node('Cast', [x], { to: { type } }), type, shape: x.shape };
}

function expanded(build: Builder, x: Value, shape: number[]): Value {
  if (tf.util.arraysEqual(x.shape, shape)) return x;
  return { ...x, name: build.node('Expand', [x, build.integers(shape)]), shape };
}

function reshaped(build: Builder, x: Value, shape: number[]): Value {
  if (tf.util.arraysEqual(x.shape, shape)) return x;
  return { ...x, name: build.node('Reshape', [x, build.integers(shape)]), shape };
}

const broadcast = (...values: Value[]): number[] =>
  values
    .map((value) => value.shape)
    .reduce((a, b) => tf.backend_util.assertAndGetBroadcastShape(a, b));

const unary =
  (operator: string, attributes?: Record<string, Attribute>) =>
  (build: Builder, { x }: Inputs<'x'>): Value =>
    like(x, build.node(operator, [x], attributes));

const binary =
  (operator: string, type?: ElementType) =>
  (build: Builder, { a, b }: Inputs<'a' | 'b'>): Value => ({
    name: build.node(operator, [a, b]),
    type: type ?? a.type,
    shape: broadcast(a, b),
  });

const reduction =
  (operator: string, axisName: string) =>
  (build: Builder, { x }: Inputs<'x'>, attributes: Record<string, unknown>): Value => {
    const axes = tf.util.parseAxisParam(attributes[axisName] as number[], x.shape);
    if (axes.length === 0) return x;
    const keep = Boolean(attributes.keepDims);
    const reduced = keep ? [1] : [];
    const shape = x.shape.flatMap((size, axis) => (axes.includes(axis) ? reduced : [size]));
    const name = build.node(operator, [x, build.integers(axes)], { keepdims: Number(keep) });
    return { name, type: x.type, shape };
  };

const onlyAxis = (axis: Axis, rank: number): number => (Number(axis ?? 0) + rank) % rank;
const withSize = (shape: number[], axis: number, ...sizes: number[]): number[] => [
  ...shape.slice(0, axis),
  ...sizes,
  ...shape.slice(axis + 1),
];

function sliced(build: Builder, x: Value, begin: number[], shape: number[]): Value {
  const end = begin.map((start, axis) => start + shape[axis]!);
  const name = build.node('Slice', [x, build.integers(begin), build.integers(end)]);
  return { name, type: x.type, shape };
}

function pieces(build: Builder, x: Value, axis: number, sizes: number[]): Value[] {
  const origin = x.shape.map(() => 0);
  let start = 0;
  return sizes.map((size) => {
    const begin = withSize(origin, axis, start);
    start += size;
    return sliced(build, x, begin, withSize(x.shape, axis, size));
  });
}

function joined(build: Builder, values: Value[], axis: number): Value {
  const size = values.reduce((total, value) => total + value.shape[axis]!, 0);
  const { type, shape } = values[0]!;
  return { name: build.node('Concat', values, { axis }), type, shape: withSize(shape, axis, size) };
}

function withAxis(build: Builder, x: Value, axis: number): Value {
  return reshaped(build, x, [...x.shape.slice(0, axis), 1, ...x.shape.slice(axis)]);
}

function matrixProduct(
  build: Builder,
  { a, b }: Inputs<'a' | 'b'>,
  { transposeA, transposeB }: { transposeA: boolean; transposeB: boolean },
): Value {
  const batch = tf.backend_util.assertAndGetBroadcastShape(
    a.shape.slice(0, -2),
    b.shape.slice(0, -2),
  );
  const shape = [...batch, a.shape.at(transposeA ? -1 : -2)!, b.shape.at(transposeB ? -2 : -1)!];
  // These operators read a transposed matrix in place, where a Transpose node would copy it.
  const flags = { transA: Number(transposeA), transB: Number(transposeB) };
  const name =
    transposeA || transposeB
      ? build.node(batch.length ? 'com.microsoft:FusedMatMul' : 'Gemm', [a, b], flags)
      : build.node('MatMul', [a, b]);
  return { name, type: a.type, shape };
}

/** ONNX Runtime's operator looks angles up by position. Here each place has its own row of them. */
function rotated(
  build: Builder,
  { x, cos, sin }: Inputs<'x' | 'cos' | 'sin'>,
  { heads }: { heads: number },
): Value {
  const [places, pairs] = cos.shape as [number, number];
  const sequence = withAxis(build, x, 0);
  const numbers = build.integers(Array.from({ length: places }, (_, place) => place));
  const rows = build.node('Reshape', [numbers, build.integers([1, places])]);
  const attributes = { num_heads: heads, rotary_embedding_dim: 2 * pairs };
  const name = build.node('com.microsoft:RotaryEmbedding', [sequence, rows, cos, sin], attributes);
  return reshaped(build, like(sequence, name), x.shape);
}

const table = {
  Abs: unary('Abs'),
  Cos: unary('Cos'),
  Erf: unary('Erf'),
  Exp: unary('Exp'),
  Log: unary('Log'),
  Neg: unary('Neg'),
  Relu: unary('Relu'),
  Sigmoid: unary('Sigmoid'),
  Sin: unary('Sin'),
  Softplus: unary('Softplus'),
  Sqrt: unary('Sqrt'),
  Tanh: unary('Tanh'),
  LogicalNot: unary('Not'),
  Rsqrt: (build: Builder, { x }: Inputs<'x'>) =>
    like(x, build.node('Reciprocal', [build.node('Sqrt', [x])])),
  Square: (build: Builder, { x }: Inputs<'x'>) => like(x, build.node('Mul', [x, x])),
  Step: (build: Builder, { x }: Inputs<'x'>, { alpha }: { alpha: number }) => {
    const [zero, one, other] = [0, 1, alpha].map((value) => build.filled(value, x.type, []));
    return like(x, build.node('Where', [build.node('Greater', [x, zero!]), one!, other!]));
  },

  Add: binary('Add'),
  Sub: binary('Sub'),
  RealDiv: binary('Div'),
  Pow: binary('Pow'),
  Maximum: binary('Max'),
  Minimum: binary('Min'),
  Equal: binary('Equal', 'bool'),
  Greater: binary('Greater', 'bool'),
  GreaterEqual: binary('GreaterOrEqual', 'bool'),
  Less: binary('Less', 'bool'),
  LessEqual: binary('LessOrEqual', 'bool'),
  // The gradients of sums broadcast by multiplying with ones.
  Multiply: (build: Builder, { a, b }: Inputs<'a' | 'b'>) => {
    if (b.uniform === 1) return expanded(build, a, broadcast(a, b));
    if (a.uniform === 1) return expanded(build, b, broadcast(a, b));
    return binary('Mul')(build, { a, b });
  },
  Select: (build: Builder, { condition, t, e }: Inputs<'condition' | 't' | 'e'>) =>
    like(t, build.node('Where', [condition, t, e])),

  Sum: reduction('ReduceSum', 'axis'),
  Mean: reduction('ReduceMean', 'axis'),
  Max: reduction('ReduceMax', 'reductionIndices'),
  Softmax: (build: Builder, { logits }: Inputs<'logits'>, { dim }: { dim: number }) =>
    like(logits, build.node('Softmax', [logits], { axis: dim })),
  BatchMatMul: matrixProduct,

  Identity: (_: Builder, { x }: Inputs<'x'>) => x,
  Cast: (build: Builder, { x }: Inputs<'x'>, { dtype }: { dtype: ElementType }) =>
    cast(build, x, dtype),
  Fill: (build: Builder, _: object, fill: { value: number; dtype: ElementType; shape: number[] }) =>
    build.filled(fill.value, fill.dtype, fill.shape),
  ZerosLike: (build: Builder, { x }: Inputs<'x'>) => build.filled(0, x.type, x.shape),
  OnesLike: (build: Builder, { x }: Inputs<'x'>) => build.filled(1, x.type, x.shape),
  Reshape: (build: Builder, { x }: Inputs<'x'>, { shape }: { shape: number[] }) =>
    reshaped(build, x, tf.util.inferFromImplicitShape(shape, tf.util.sizeFromShape(x.shape))),
  ExpandDims: (build: Builder, { input }: Inputs<'input'>, { dim }: { dim: number }) =>
    withAxis(build, input, onlyAxis(dim, input.shape.length + 1)),
  Transpose: (build: Builder, { x }: Inputs<'x'>, { perm }: { perm: number[] }) => {
    if (perm.every((axis, index) => axis === index)) return x;
    const shape = perm.map((axis) => x.shape[axis]!);
    return { name: build.node('Transpose', [x], { perm }), type: x.type, shape };
  },
  Tile: (build: Builder, { x }: Inputs<'x'>, { reps }: { reps: number[] }) => ({
    name: build.node('Tile', [x, build.integers(reps)]),
    type: x.type,
    shape: x.shape.map((size, axis) => size * reps[axis]!),
  }),
  Slice: (build: Builder, { x }: Inputs<'x'>, part: { begin: number[]; size: number[] }) => {
    const [begin, size] = tf.slice_util.parseSliceParams(info(x), part.begin, part.size);
    return sliced(build, x, begin!, size!);
  },
  PadV2: (
    build: Builder,
    { x }: Inputs<'x'>,
    pad: { paddings: number[][]; constantValue: number },
  ) => {
    const sides = [0, 1].flatMap((side) => pad.paddings.map((pair) => pair[side]!));
    const filler = build.filled(pad.constantValue, x.type, []);
    const shape = x.shape.map((size, axis) => size + sides[axis]! + sides[axis + x.shape.length]!);
    return { name: build.node('Pad', [x, build.integers(sides), filler]), type: x.type, shape };
  },
  Concat: (build: Builder, inputs: Inputs<string>, { axis }: { axis: Axis }) =>
    joined(build, Object.values(inputs), onlyAxis(axis, inputs[0]!.shape.length)),
  Pack: (build: Builder, inputs: Inputs<string>, attributes: { axis: Axis }) => {
    const axis = onlyAxis(attributes.axis, inputs[0]!.shape.length + 1);
    const layers = Object.values(inputs).map((value) => withAxis(build, value, axis));
    return joined(build, layers, axis);
  },
  SplitV: (
    build: Builder,
    { x }: Inputs<'x'>,
    split: { axis: Axis; numOrSizeSplits: number | number[] },
  ) => {
    const axis = onlyAxis(split.axis, x.shape.length);
    const sizes = tf.backend_util.prepareSplitSize(info(x), split.numOrSizeSplits, axis);
    return pieces(build, x, axis, sizes);
  },
  Unpack: (build: Builder, { value }: Inputs<'value'>, attributes: { axis: Axis }) => {
    const axis = onlyAxis(attributes.axis, value.shape.length);
    const layers = pieces(build, value, axis, new Array<number>(value.shape[axis]!).fill(1));
    return layers.map((layer) => reshaped(build, layer, withSize(value.shape, axis)));
  },
  GatherV2: (
    build: Builder,
    { x, indices }: Inputs<'x' | 'indices'>,
    gather: { axis: Axis; batchDims: number },
  ) => {
    if (gather.batchDims) throw new Error('A traced gather cannot have batch dimensions.');
    const axis = onlyAxis(gather.axis, x.shape.length);
    const shape = withSize(x.shape, axis, ...indices.shape);
    return { name: build.node('Gather', [x, indices], { axis }), type: x.type, shape };
  },
  UnsortedSegmentSum: (
    build: Builder,
    { x, segmentIds }: Inputs<'x' | 'segmentIds'>,
    { numSegments }: { numSegments: number },
  ) => {
    // ScatterND would add from several threads at once, in no fixed order.
    const column = reshaped(
      build,
      segmentIds,
      x.shape.map((size, axis) => (axis ? 1 : size)),
    );
    const sums = build.filled(0, x.type, withSize(x.shape, 0, numSegments));
    const inputs = [sums, expanded(build, column, x.shape), x];
    return like(sums, build.node('ScatterElements', inputs, { axis: 0, reduction: 'add' }));
  },

  // Kernels of our own, for the functions in `layers.ts`.
  Linear: (build: Builder, { x, weight, bias }: Inputs<'x' | 'weight' | 'bias'>) => ({
    name: build.node('Gemm', [x, weight, bias], { transB: 1 }),
    type: x.type,
    shape: [x.shape[0]!, weight.shape[0]!],
  }),
  Gelu: unary('Gelu'),
  GeluTanh: unary('Gelu', { approximate: 'tanh' }),
  LayerNorm: (
    build: Builder,
    { x, gain, bias }: Inputs<'x' | 'gain' | 'bias'>,
    { epsilon }: { epsilon: number },
  ) => like(x, build.node('LayerNormalization', [x, gain, bias], { epsilon: { float: epsilon } })),
  RmsNorm: (build: Builder, { x, gain }: Inputs<'x' | 'gain'>, { epsilon }: { epsilon: number }) =>
    like(
      x,
      build.node('SimplifiedLayerNormalization', [x, gain], {
        epsilon: { float: epsilon },
        axis: -1,
        stash_type: 1,
      }),
    ),
  Rotate: rotated,
};

/** What the shape helpers of tfjs need to know of a tensor. */
function info({ shape }: Value): tf.TensorInfo {
  return { dataId: {}, shape, dtype: 'float32' };
}

export const kernels = table as unknown as Record<string, Kernel>;
