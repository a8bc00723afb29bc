// A decision tree, and the table that it scores.

/** `rows × width` values, a row after a row. */
export interface Table {
  width: number;
  values: Float32Array;
}

/**
 * Nodes in the order of a walk from the root, the lower branch first. A leaf has column −1 and adds
 * its value. Any other node sends a row on to node `above` if its column exceeds the value.
 */
export interface Tree {
  column: number[];
  value: number[];
  above: number[];
}

/** Adds each row's leaves to its score. */
export function addTrees(
  trees: readonly Tree[],
  { width, values }: Table,
  scores: Float64Array,
): void {
  for (const { column, value, above } of trees) {
    for (let row = 0; row < scores.length; row++) {
      let node = 0;
      while (column[node]! >= 0) {
        node = values[row * width + column[node]!]! > value[node]! ? above[node]! : node + 1;
      }
      scores[row]! += value[node]!;
    }
  }
}
