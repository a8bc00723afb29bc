// Turns a tfjs function into a graph, by running it on a backend that records its kernels.
import * as tf from '@tensorflow/tfjs';
import { graphBuilder, type Builder, type ConstantData, type Value } from './builder.ts';
import { sha256 } from '@mathlens/core/files';
import { pruned, withoutCopies, type ElementType, type Graph } from './graph.ts';
import { int8Kernels, type Int8Weight } from './int8-kernels.ts';
import { cast, kernels } from './kernels.ts';
import { encodeOnnx } from './onnx.ts';

export interface InputSpec {
  shape: number[];
  /** By default `float32`. A `float16` input reaches the function as `float32`. */
  type?: 'float32' | 'float16' | 'int32';
}

/** A function in tfjs operations, with the fixed shapes that it will be run on. */
export interface Definition<In extends string = string, Out extends string = string> {
  inputs: Record<In, InputSpec>;
  compute: (inputs: Record<In, tf.Tensor>) => Record<Out, tf.Tensor>;
  /** The numbers of those inputs that never change. An engine prepares them once. */
  constants?: Record<string, Float32Array>;
  /** Outputs to round to `float16` inside the engine. */
  halfOutputs?: readonly string[];
  /**
   * Those of the constant matrices by which rows are multiplied in 8-bit integers, each row scaled
   * on its own. Only `onnx-cpu` can, and there are no gradients.
   */
  int8Weights?: readonly Int8Weight[];
}

export const tracingBackend = 'onnx-trace';

/** A tfjs backend whose tensors hold no numbers, only their places in a graph. */
class Tracer extends tf.KernelBackend {
  build: Builder = graphBuilder();
  kernels = kernels;
  readonly values = new WeakMap<object, Value>();

  held(value: Value): tf.TensorInfo {
    const dataId = {};
    this.values.set(dataId, value);
    return { dataId, shape: value.shape, dtype: value.type as tf.DataType };
  }

  lookUp({ dataId }: tf.TensorInfo): Value {
    const value = this.values.get(dataId);
    if (!value) throw new Error('A traced function used a tensor that was made outside it.');
    return value;
  }

  override write(data: tf.backend_util.BackendValues, shape: number[], type: tf.DataType): object {
    return this.held(this.build.constant(data as ConstantData, type as ElementType, shape)).dataId;
  }
  override readSync(): never {
    throw new Error('A traced function cannot read the numbers in a tensor.');
  }
  override disposeData(): boolean {
    return true;
  }
  override numDataIds(): number {
    return 0;
  }
  override floatPrecision(): 32 {
    return 32;
  }
  override dispose(): void {}
}

const tracer = new Tracer();

// Without this, tfjs greets the first tensor with advice to install another backend.
tf.env().set('IS_NODE', false);
tf.registerBackend(tracingBackend, () => tracer, -1);
for (const kernelName of Object.keys(kernels)) {
  tf.registerKernel({
    kernelName,
    backendName: tracingBackend,
    kernelFunc: ({ inputs, attrs }) => {
      const values = Object.entries(inputs).map(([name, info]) => [name, tracer.lookUp(info!)]);
      const kernel = tracer.kernels[kernelName]!;
      const result = kernel(tracer.build, Object.fromEntries(values), attrs as never);
      return Array.isArray(result)
        ? result.map((value) => tracer.held(value))
        : tracer.held(result);
    },
  });
}

function record(definition: Definition, build: Builder): void {
  const inputs: Record<string, tf.Tensor> = {};
  for (const [name, { shape, type = 'float32' }] of Object.entries(definition.inputs)) {
    const port = { name: `in:${name}`, shape, type };
    build.graph.inputs.push(port);
    const fixed = definition.constants?.[name];
    const given = fixed ? build.constant(fixed, type, shape) : port;
    const value = type === 'float16' ? cast(build, given, 'float32') : given;
    inputs[name] = tf.engine().makeTensorFromTensorInfo(tracer.held(value));
  }
  if (definition.int8Weights) {
    const weights = definition.int8Weights.map((weight) => {
      const values = definition.constants?.[weight.name];
      return [tracer.lookUp(inputs[weight.name]!).name, { ...weight, values }] as const;
    });
    tracer.kernels = { ...kernels, ...int8Kernels(new Map(weights)) };
  }
  for (const [name, tensor] of Object.entries(definition.compute(inputs))) {
    const computed = tracer.lookUp(tensor);
    const value = definition.halfOutputs?.includes(name)
      ? cast(build, computed, 'float16')
      : computed;
    const output = `out:${name}`;
    build.graph.nodes.push({ operator: 'Identity', inputs: [value.name], output, attributes: {} });
    build.graph.outputs.push({ name: output, type: value.type, shape: value.shape });
  }
}

/** These backends all start at once, so the switch has happened when `setBackend` returns. */
export function onBackend<T>(backend: string, work: () => T): T {
  const previous = tf.getBackend() ?? 'cpu';
  void tf.setBackend(backend);
  try {
    return work();
  } finally {
    void tf.setBackend(previous);
  }
}

/** Runs the function once, computing nothing, and returns the graph of what it did. */
export function trace<In extends string, Out extends string>(
  definition: Definition<In, Out>,
): Graph {
  const { build } = tracer;
  try {
    onBackend(tracingBackend, () => tf.tidy(() => record(definition as Definition, build)));
    return withoutCopies(pruned(build.graph));
  } finally {
    tracer.build = graphBuilder();
    tracer.kernels = kernels;
  }
}

/** A hash of what a function computes. An edit that leaves its graph alone leaves this alone. */
export function graphDigest<In extends string, Out extends string>(
  definition: Definition<In, Out>,
): string {
  return sha256(encodeOnnx(trace(definition)));
}
