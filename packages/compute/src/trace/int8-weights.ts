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
  /** [outputs, inputs] */
  integers: Int8Array;
  /** [outputs]. A weight is about its integer times its output's scale. */
  scales: Float32Array;
}

/**
 * Multiplies each group of neighbours, in place, by the Hadamard matrix of that size, a power of
 * two. Doing it twice multiplies by the size.
 */
export function hadamard(values: Float32Array, group: number): void {
  let span = 1;
  // Two steps of the fast transform at once, which halves the passes over the numbers.
  for (; 4 * span <= group; span *= 4) {
    for (let index = 0; index < values.length >> 2; index++) {
      const at = index + 3 * (index & -span);
      const a = values[at]!;
      const b = values[at + span]!;
      const c = values[at + 2 * span]!;
      const d = values[at + 3 * span]!;
      values[at] = a + b + (c + d);
      values[at + span] = a - b + (c - d);
      values[at + 2 * span] = a + b - (c + d);
      values[at + 3 * span] = a - b - (c - d);
    }
  }
  if (span === group) return;
  for (let index = 0; index < values.length >> 1; index++) {
    const at = index + (index & -span);
    const a = values[at]!;
    const b = values[at + span]!;
    values[at] = a + b;
    values[at + span] = a - b;
  }
}

/** Rounds one output's weights into `integers`, and gives their scale. */
function roundRow(row: Float32Array, integers: Int8Array): number {
  let largest = 0;
  for (let at = 0; at < row.length; at++) {
    const size = Math.abs(row[at]!);
    if (size > largest) largest = size;
  }
  if (largest === 0) return 0;
  const factor = largestWeight / largest;
  // Cutting off a positive number's fraction is several times as fast as Math.round.
  for (let at = 0; at < row.length; at++) integers[at] = ((row[at]! * factor + 128.5) | 0) - 128;
  return largest / largestWeight;
}

export function quantizeWeights(
  weights: Float32Array,
  { inputs, outputs, inputsFirst, group }: MatrixShape,
): QuantizedWeights {
  const integers = new Int8Array(outputs * inputs);
  const scales = new Float32Array(outputs);
  const row = new Float32Array(inputs);
  for (let output = 0; output < outputs; output++) {
    const [start, end] = [output * inputs, (output + 1) * inputs];
    if (inputsFirst) for (let at = 0; at < inputs; at++) row[at] = weights[at * outputs + output]!;
    else row.set(weights.subarray(start, end));
    hadamard(row, group);
    scales[output] = roundRow(row, integers.subarray(start, end)) / group;
  }
  return { integers, scales };
}
