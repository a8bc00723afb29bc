// Rounds a matrix of weights to small integers, with a scale for each output.

/**
 * The largest integer weight. An x86 processor without VNNI adds two products of an unsigned and a
 * signed byte in 16 bits, and saturates. With this bound 2 × 255 × 64 still fits, so the integer
 * product is exact on every processor.
 */
export const largestWeight = 64;

export interface MatrixShape {
  inputs: number;
  outputs: number;
  /** Whether it is stored as [inputs, outputs], and not as [outputs, inputs]. */
  inputsFirst: boolean;
}

export interface QuantizedWeights {
  /** [inputs, outputs] */
  integers: Int8Array;
  /** [outputs]. A weight is about its integer times its output's scale. */
  scales: Float32Array;
}

/** So many outputs are read side by side, so that both matrices are walked within the cache. */
const outputsPerTile = 32;

export function quantizeWeights(
  weights: Float32Array,
  { inputs, outputs, inputsFirst }: MatrixShape,
): QuantizedWeights {
  const [inputStride, outputStride] = inputsFirst ? [outputs, 1] : [1, inputs];
  const integers = new Int8Array(inputs * outputs);
  const scales = new Float32Array(outputs);
  for (let first = 0; first < outputs; first += outputsPerTile) {
    const end = Math.min(first + outputsPerTile, outputs);
    for (let output = first; output < end; output++) {
      let largest = 0;
      for (let input = 0; input < inputs; input++) {
        const size = Math.abs(weights[input * inputStride + output * outputStride]!);
        if (size > largest) largest = size;
      }
      scales[output] = largest / largestWeight;
    }
    for (let input = 0; input < inputs; input++) {
      for (let output = first; output < end; output++) {
        const weight = weights[input * inputStride + output * outputStride]!;
        integers[input * outputs + output] = Math.floor(weight / (scales[output] || 1) + 0.5);
      }
    }
  }
  return { integers, scales };
}
