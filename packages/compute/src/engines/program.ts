import { availableParallelism } from 'node:os';
import {
  engineNames,
  int8Obstacle,
  type EngineOptions,
  type Numbers,
  type Program,
} from './engines.ts';
import { InputError } from '@mathlens/core/errors';
import { onnxProgram } from './onnx-engine.ts';
import { runtimeVersion } from './onnx-runtime.ts';
import { loadTensorflow, tensorflowBackend } from './tensorflow.ts';
import { eagerProgram } from './tfjs-engine.ts';
import { trace, type Definition } from '../trace/trace.ts';

let toldOfCpu = false;

/**
 * Makes a tfjs function, with any gradients that it takes, ready to run. The ONNX engines trace
 * it to a graph, and `tfjs-gpu` runs it as it is.
 */
export async function compile<In extends string, Out extends string>(
  definition: Definition<In, Out>,
  { engine = 'onnx-cpu', threads = availableParallelism() }: EngineOptions = {},
): Promise<Program<In, Out>> {
  if (!engineNames.includes(engine))
    throw new InputError(`There is no engine "${engine}". Choose from ${engineNames.join(', ')}.`);
  const obstacle = definition.int8Weights && int8Obstacle(engine);
  if (obstacle) throw new InputError(`${obstacle}.`);
  if (engine !== 'tfjs-gpu') {
    const provider = engine === 'onnx-cuda' ? 'cuda' : 'cpu';
    return (await onnxProgram(trace(definition), provider, threads)) as Program<In, Out>;
  }
  if (!loadTensorflow(threads).hasGpu && !toldOfCpu) {
    console.error('Warning: TensorFlow finds no GPU, so the engine tfjs-gpu runs on the CPU.');
    toldOfCpu = true;
  }
  return eagerProgram(definition as Definition, tensorflowBackend) as Program<In, Out>;
}

/** The engine and its version, for cache keys: engines differ in the last digits of their results. */
export function engineVersion({
  engine,
  threads = availableParallelism(),
}: EngineOptions = {}): string {
  if (engine === 'onnx-cuda')
    return `${runtimeVersion} on CUDA${process.env.NVIDIA_TF32_OVERRIDE === '0' ? ' without TF32' : ''}`;
  if (engine !== 'tfjs-gpu') return runtimeVersion;
  const { version, hasGpu } = loadTensorflow(threads);
  return `${version} on ${hasGpu ? 'CUDA' : 'the CPU'}`;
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
