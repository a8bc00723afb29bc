// The cross-entropy of a language-model head, at chosen places only.
import { compile, type EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import * as tf from '@tensorflow/tfjs';
import type { EncoderConfig } from '../architectures/config.ts';
import { operations } from '../architectures/operations.ts';
import type { StoredHead } from '../weights/head.ts';

/** The logits of a batch take this many times the vocabulary. */
const placesPerBatch = 128;

/** For each state of the last layer, minus the logarithm of the probability of the piece `id`. */
export async function headLosses(
  head: StoredHead,
  config: EncoderConfig,
  places: readonly { state: Float32Array; id: number }[],
  { report, ...options }: EngineOptions & { report(share: number): void },
): Promise<number[]> {
  const { width, vocabulary } = config;
  const program = await compile<string, 'losses'>(
    {
      inputs: {
        states: { shape: [placesPerBatch, width] },
        targets: { shape: [placesPerBatch], type: 'int32' },
        ...Object.fromEntries(head.parameters.map(({ name, shape }) => [name, { shape }])),
      },
      constants: Object.fromEntries(await head.weights()),
      compute(inputs) {
        const model = { config, ops: operations, weight: (name: string) => inputs[name]! };
        const logits = head.logits(model, inputs.states!);
        const right = tf.gather(tf.reshape(logits, [-1]), inputs.targets!);
        return { losses: tf.sub(tf.logSumExp(logits, 1), right) };
      },
    },
    options,
  );
  const [states, targets] = [
    new Float32Array(placesPerBatch * width),
    new Int32Array(placesPerBatch),
  ];
  const losses: number[] = [];
  try {
    for (const batch of inBatches(places, placesPerBatch)) {
      batch.forEach(({ state, id }, row) => {
        states.set(state, row * width);
        targets[row] = row * vocabulary + id;
      });
      const outputs = await program.run({ states, targets });
      losses.push(...outputs.losses.subarray(0, batch.length));
      report(losses.length / places.length);
    }
  } finally {
    await program.release();
  }
  return losses;
}
