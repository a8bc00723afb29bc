import { availableParallelism } from 'node:os';
import ort from 'onnxruntime-node';
import { InputError } from './errors.ts';
import { elementCount, type Port } from './graph.ts';
import { encodeOnnx } from './onnx.ts';
import { trace, type Definition } from './trace.ts';

// ONNX Runtime reports its use to its makers unless this is set before its first session.
process.env.ORT_DISABLE_TELEMETRY ??= '1';

/** A tensor's numbers, row by row. A `Uint16Array` holds the bits of `float16` numbers. */
export type Numbers = Float32Array | Int32Array | Uint16Array;

export interface Program<In extends string = string, Out extends string = string> {
  run(inputs: Record<In, Numbers>): Promise<Record<Out, Numbers>>;
  release(): Promise<void>;
}

export interface EngineOptions {
  /** All cores, unless said. */
  threads?: number;
}

/** Protocol buffers end here, and the constants travel inside one. */
const largestGraphBytes = 2 ** 31 - 2 ** 24;

const bareName = (port: Port): string => port.name.slice(port.name.indexOf(':') + 1);

function feed(port: Port, data: Numbers | undefined): ort.Tensor {
  if (data?.length !== elementCount(port.shape)) {
    throw new Error(
      `Input ${bareName(port)} has ${data?.length ?? 'no'} numbers, but its shape is [${port.shape.join(', ')}].`,
    );
  }
  return new ort.Tensor(port.type, data, port.shape);
}

function numbersOf({ type, data }: ort.Tensor): Numbers {
  const array = data as Numbers;
  // Newer versions of Node have a Float16Array, which the runtime then prefers.
  return type === 'float16' ? new Uint16Array(array.buffer, array.byteOffset, array.length) : array;
}

/** Traces a tfjs function, with any gradients that it takes, and loads it into ONNX Runtime. */
export async function compile<In extends string, Out extends string>(
  definition: Definition<In, Out>,
  { threads = availableParallelism() }: EngineOptions = {},
): Promise<Program<In, Out>> {
  const { inputs, outputs, ...body } = trace(definition);
  const bytes = body.constants.reduce((total, { data }) => total + data.byteLength, 0);
  if (bytes > largestGraphBytes) {
    throw new InputError(
      `The model has ${(bytes / 2 ** 30).toFixed(1)} GiB of float32 weights, and the limit is 2 GiB.`,
    );
  }
  const session = await ort.InferenceSession.create(encodeOnnx({ inputs, outputs, ...body }), {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    // Each program has threads of its own, which must not spin while another program runs.
    extra: { session: { force_spinning_stop: '1' } },
  });
  return programOf(session, inputs, outputs) as Program<In, Out>;
}

function programOf(session: ort.InferenceSession, inputs: Port[], outputs: Port[]): Program {
  return {
    async run(values) {
      const feeds = inputs.map((port) => [port.name, feed(port, values[bareName(port)])]);
      const results = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(
        outputs.map((port) => [bareName(port), numbersOf(results[port.name]!)]),
      );
    },
    release: () => session.release(),
  };
}

export interface Programs<Key, In extends string = string, Out extends string = string> {
  run(key: Key, inputs: Record<In, Numbers>): Promise<Record<Out, Numbers>>;
  release(): Promise<void>;
}

/** Traced shapes are fixed, so this compiles a program for each shape when it is first needed. */
export function compileOnDemand<Key, In extends string, Out extends string>(
  define: (key: Key) => Definition<In, Out>,
  options: EngineOptions = {},
): Programs<Key, In, Out> {
  const programs = new Map<string, Program<In, Out>>();
  return {
    async run(key, inputs) {
      const name = JSON.stringify(key);
      const program = programs.get(name) ?? (await compile(define(key), options));
      programs.set(name, program);
      return program.run(inputs);
    },
    async release() {
      for (const program of programs.values()) await program.release();
      programs.clear();
    },
  };
}

export const runtimeVersion: string = `onnxruntime ${ort.env.versions.node}`;
