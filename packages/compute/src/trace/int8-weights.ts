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
  /** The inputs come mixed by `hadamard` in groups of so many. */
  group: number;
}

export interface QuantizedWeights {
  /** [inputs, outputs] */
  integers: Int8Array;
  /** [outputs]. A weight is about its integer times its output's scale. */
  scales: Float32Array;
}

/**
 * Multiplies each group of neighbours, in place, by the Hadamard matrix of that size, a power of
 * two. Doing it twice multiplies by the size.
 */
export function hadamard(values: Float32Array, group: number): void {
  for (let span = 1; span < group; span *= 2) {
    for (let pair = 0; pair < values.length / 2; pair++) {
      const at = pair + (pair & -span);
      const first = values[at]!;
      const second = values[at + span]!;
      values[at] = first + second;
      values[at + span] = first - second;
    }
  }
}

function largestOf(values: Float32Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) {
    const size = Math.abs(values[at]!);
    if (size > largest) largest = size;
  }
  return largest;
}

/** So many outputs are written side by side, which fills whole cache lines. */
const outputsPerTile = 64;

export function quantizeWeights(
  weights: Float32Array,
  { inputs, outputs, inputsFirst, group }: MatrixShape,
): QuantizedWeights {
  const integers = new Int8Array(inputs * outputs);
  const scales = new Float32Array(outputs);
  const row = new Float32Array(inputs);
  const tile = new Int8Array(inputs * outputsPerTile);

  function roundOutput(output: number, column: number): void {
    if (inputsFirst) for (let at = 0; at < inputs; at++) row[at] = weights[at * outputs + output]!;
    else row.set(weights.subarray(output * inputs, (output + 1) * inputs));
    hadamard(row, group);
    const largest = largestOf(row);
    scales[output] = largest / largestWeight / group;
    const factor = largest && largestWeight / largest;
    for (let at = 0; at < inputs; at++)
      tile[at * outputsPerTile + column] = Math.floor(row[at]! * factor + 0.5);
  }

  for (let first = 0; first < outputs; first += outputsPerTile) {
    const count = Math.min(outputsPerTile, outputs - first);
    for (let column = 0; column < count; column++) roundOutput(first + column, column);
    for (let at = 0; at < inputs; at++) {
      const start = at * outputsPerTile;
      integers.set(tile.subarray(start, start + count), at * outputs + first);
    }
  }
  return { integers, scales };
}
