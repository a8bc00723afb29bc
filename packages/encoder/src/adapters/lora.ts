// The arithmetic of merging LoRA (Hu et al. 2021) and DoRA (Liu et al. 2024) into a weight.

export interface LowRankUpdate {
  /** [rank, inputs] */
  a: Float32Array;
  /** [outputs, rank] */
  b: Float32Array;
  rank: number;
  scale: number;
  /** [outputs]. DoRA gives the weights of each output this Euclidean norm. */
  magnitudes?: Float32Array;
}

function transposed(matrix: Float32Array, rows: number): Float32Array {
  const columns = matrix.length / rows;
  return matrix.map((_, at) => matrix[(at % rows) * columns + Math.floor(at / rows)]!);
}

/** Adds `scale` times the product of [rows, rank] and [rank, columns] to `target`. */
function addProduct(
  target: Float32Array,
  [left, right]: [Float32Array, Float32Array],
  { rank, scale }: LowRankUpdate,
): void {
  const [rows, columns] = [left.length / rank, right.length / rank];
  const sums = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    const values = target.subarray(row * columns, (row + 1) * columns);
    sums.set(values);
    for (let k = 0; k < rank; k++) {
      const factor = scale * left[row * rank + k]!;
      const start = k * columns;
      for (let column = 0; column < columns; column++)
        sums[column]! += factor * right[start + column]!;
    }
    values.set(sums);
  }
}

/** Changes `weight` in place. It is [outputs, inputs], or with `inputsFirst` the other way round. */
export function mergeUpdate(
  weight: Float32Array,
  update: LowRankUpdate,
  inputsFirst: boolean,
): void {
  const { a, b, rank, magnitudes } = update;
  const [inputs, outputs] = [a.length / rank, b.length / rank];
  addProduct(weight, inputsFirst ? [transposed(a, rank), transposed(b, outputs)] : [b, a], update);
  if (!magnitudes) return;
  const outputOf = (at: number): number => (inputsFirst ? at % outputs : Math.floor(at / inputs));
  const squares = new Float64Array(outputs);
  for (let at = 0; at < weight.length; at++) squares[outputOf(at)]! += weight[at]! ** 2;
  const gains = squares.map((square, output) => magnitudes[output]! / Math.sqrt(square));
  for (let at = 0; at < weight.length; at++) weight[at]! *= gains[outputOf(at)]!;
}
