// Runs a traced graph on ONNX Runtime.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type ort from 'onnxruntime-node';
import type { Numbers, Program } from './engines.ts';
import { errorMessage, InputError } from '@mathlens/core/errors';
import { checkedInput, type Graph, type Port } from '../trace/graph.ts';
import { encodeOnnx } from '../trace/onnx.ts';
import { loadRuntime, onnxRuntimeFolder, type Runtime } from './onnx-runtime.ts';

// On newer NVIDIA GPUs, matrix products would otherwise round their factors to ten bits.
process.env.NVIDIA_TF32_OVERRIDE ??= '0';

/** Larger constants are handed over beside the graph, which saves copying them into it. */
const largestInlineBytes = 2 ** 16;

const bareName = (port: Port): string => port.name.slice(port.name.indexOf(':') + 1);

function numbersOf({ type, data }: ort.Tensor): Numbers {
  const array = data as Numbers;
  // Newer versions of Node have a Float16Array, which the runtime then prefers.
  return type === 'float16' ? new Uint16Array(array.buffer, array.byteOffset, array.length) : array;
}

/** The runtime wraps float16 bits in that Float16Array, which its own binding reads as empty. */
function tensorOf(runtime: Runtime, { type, shape }: Port, data: Numbers): ort.Tensor {
  const tensor = new runtime.Tensor(type, data, shape);
  return type === 'float16' ? Object.defineProperty(tensor, 'data', { value: data }) : tensor;
}

/** Why the CUDA provider cannot even be tried, if so. */
function cudaObstacle(): string | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    return 'ONNX Runtime has CUDA for Node only on Linux x64.';
  const provider = join(
    onnxRuntimeFolder(),
    'bin/napi-v6/linux/x64/libonnxruntime_providers_cuda.so',
  );
  if (!existsSync(provider))
    return 'the CUDA files of ONNX Runtime are not installed. Run "mathlens setup onnx-cuda".';
}

const cudaFault = (cause: string): InputError =>
  new InputError(`The engine onnx-cuda cannot run: ${cause}`);

function openSession(
  runtime: Runtime,
  graph: Graph,
  provider: 'cpu' | 'cuda',
  threads: number,
): Promise<ort.InferenceSession> {
  const beside = graph.constants.filter(({ data }) => data.byteLength > largestInlineBytes);
  const files = new Map(beside.map(({ name }, index) => [name, `constant-${index}`]));
  return runtime.InferenceSession.create(encodeOnnx(graph, files), {
    executionProviders: [provider],
    externalData: beside.map(({ name, data }) => ({
      path: files.get(name)!,
      data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    })),
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 4,
    // Each program has threads of its own, which must not spin while another program runs.
    extra: { session: { force_spinning_stop: '1' } },
  });
}

/** Separate from `onnxProgram`, so that a program's closure does not keep the graph's constants in memory. */
function programOf(
  runtime: Runtime,
  session: ort.InferenceSession,
  inputs: Port[],
  outputs: Port[],
): Program {
  return {
    async run(values) {
      const feeds = inputs.map((port) => {
        const data = checkedInput(bareName(port), port.shape, values[bareName(port)]);
        return [port.name, tensorOf(runtime, port, data)];
      });
      const results = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(
        outputs.map((port) => [bareName(port), numbersOf(results[port.name]!)]),
      );
    },
    release: () => session.release(),
  };
}

export async function onnxProgram(
  graph: Graph,
  provider: 'cpu' | 'cuda',
  threads: number,
): Promise<Program> {
  const obstacle = provider === 'cuda' && cudaObstacle();
  if (obstacle) throw cudaFault(obstacle);
  const runtime = await loadRuntime();
  try {
    const session = await openSession(runtime, graph, provider, threads);
    return programOf(runtime, session, graph.inputs, graph.outputs);
  } catch (error) {
    if (provider === 'cpu') throw error;
    throw cudaFault(
      `it needs an NVIDIA GPU with free memory, and CUDA 13 and cuDNN on the library path. ONNX Runtime says: ${errorMessage(error).trim()}`,
    );
  }
}
