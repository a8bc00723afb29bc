// Tries each engine on this machine, and says why one does not work.
import * as tf from '@tensorflow/tfjs';
import { engineNames, type EngineName } from './engines.ts';
import { errorMessage } from '@mathlens/core/errors';
import { compile, engineVersion } from './program.ts';

export interface Diagnosis {
  engine: EngineName;
  works: boolean;
  /** The device that the engine runs on, or why it does not run. */
  detail: string;
}

/** Has the engine take the gradient of x·x, which must be 2x. */
async function diagnose(engine: EngineName): Promise<Diagnosis> {
  try {
    const detail = engineVersion({ engine });
    const square = (x: tf.Tensor): tf.Tensor => tf.sum(tf.matMul(x, x, false, true));
    const program = await compile(
      { inputs: { x: { shape: [1, 2] } }, compute: ({ x }) => ({ slope: tf.grad(square)(x) }) },
      { engine },
    );
    const { slope } = await program.run({ x: Float32Array.of(3, 4) }).finally(program.release);
    if (slope.join() === '6,8') return { engine, works: true, detail };
    return { engine, works: false, detail: `${detail} computes a wrong gradient.` };
  } catch (error) {
    return {
      engine,
      works: false,
      detail: errorMessage(error).replace(/^The engine \S+ cannot run: /, ''),
    };
  }
}

export async function diagnoseEngines(): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const engine of engineNames) found.push(await diagnose(engine));
  return found;
}
