import * as tf from '@tensorflow/tfjs';
import type { Numbers, Program } from './engines.ts';
import { checkedInput } from '../trace/graph.ts';
import { onnxProgram } from './onnx-engine.ts';
import { fromHalf } from '@mathlens/core/safetensors';
import { onBackend, trace, type Definition } from '../trace/trace.ts';

/** tfjs has no `float16`, so ONNX Runtime rounds to it. */
function rounding(size: number): Promise<Program> {
  const graph = trace({
    inputs: { x: { shape: [size] } },
    compute: (same) => same,
    halfOutputs: ['x'],
  });
  return onnxProgram(graph, 'cpu', 1);
}

/** Runs the function itself, operation by operation, on a backend of tfjs. */
export function eagerProgram(definition: Definition, backend: string): Program {
  const { inputs, constants = {}, halfOutputs = [] } = definition;
  function tensorOf(name: string, given: Numbers | undefined): [string, tf.Tensor] {
    const { shape, type = 'float32' } = inputs[name]!;
    const data = checkedInput(name, shape, given);
    const values = data instanceof Uint16Array ? fromHalf(data) : data;
    return [name, tf.tensor(values, shape, type === 'int32' ? type : 'float32')];
  }
  const fixed = onBackend(backend, () =>
    Object.fromEntries(Object.entries(constants).map(([name, data]) => tensorOf(name, data))),
  );
  const varying = Object.keys(inputs).filter((name) => !(name in fixed));
  const roundings = new Map<number, Program>();
  return {
    async run(values) {
      const results: Record<string, Numbers> = {};
      onBackend(backend, () =>
        tf.tidy(() => {
          const given = Object.fromEntries(varying.map((name) => tensorOf(name, values[name])));
          for (const [name, tensor] of Object.entries(definition.compute({ ...fixed, ...given })))
            results[name] = tensor.dataSync() as Numbers;
        }),
      );
      for (const name of halfOutputs) {
        const x = results[name]!;
        if (!roundings.has(x.length)) roundings.set(x.length, await rounding(x.length));
        results[name] = (await roundings.get(x.length)!.run({ x })).x!;
      }
      return results;
    },
    async release() {
      tf.dispose(fixed);
      for (const program of roundings.values()) await program.release();
    },
  };
}
