// Loads native TensorFlow as a backend of tfjs, for the engine `tfjs-gpu`.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import util from 'node:util';
import * as tf from '@tensorflow/tfjs';
import { errorMessage, InputError } from '@mathlens/core/errors';

export const tensorflowBackend = 'tensorflow';
const packageName = '@tensorflow/tfjs-node-gpu';
const require = createRequire(import.meta.url);

export interface Tensorflow {
  version: string;
  hasGpu: boolean;
}

const fault = (cause: string): InputError =>
  new InputError(`The engine tfjs-gpu cannot run: ${cause}`);

export function tensorflowFolder(): string {
  try {
    return dirname(require.resolve(`${packageName}/package.json`));
  } catch {
    throw fault(`${packageName} is not installed. Install without --omit=optional.`);
  }
}

export const bindingPath = (): string =>
  join(tensorflowFolder(), 'lib', 'napi-v8', 'tfjs_binding.node');

function load(threads: number): Tensorflow {
  if (!existsSync(bindingPath()))
    throw fault('its native binding is not installed. Run "mathlens setup tfjs-gpu".');
  // The binding calls these two, which Node 23 removed.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  // TensorFlow reads these once. Without the last, each task would claim all of the GPU's memory.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  const previous = tf.getBackend() ?? 'cpu';
  try {
    require(packageName);
    const { binding, isUsingGpuDevice } = tf.findBackend(tensorflowBackend) as unknown as {
      binding: { TF_Version: string };
      isUsingGpuDevice: boolean;
    };
    return { version: `libtensorflow ${binding.TF_Version}`, hasGpu: isUsingGpuDevice };
  } catch (error) {
    throw fault(`${errorMessage(error).split('\n')[0]} Run "mathlens setup tfjs-gpu" again.`);
  } finally {
    void tf.setBackend(previous);
  }
}

let loaded: Tensorflow | undefined;

/** Registers the native backend of tfjs. The first call decides the threads. */
export function loadTensorflow(threads: number): Tensorflow {
  return (loaded ??= load(threads));
}
