/** The number of edges between each two tokens: `n` rows of `n`. */
export function treeDistances(heads: ArrayLike<number>): Uint16Array {
  const n = heads.length;
  const distances = new Uint16Array(n * n);
  const placed: number[] = [];
  const state = new Uint8Array(n); // 1: on the path being climbed, 2: placed
  for (let token = 0; token < n; token++) {
    const path: number[] = [];
    for (let node = token; node !== -1 && state[node] !== 2; node = heads[node]! - 1) {
      if (state[node] !== 0) throw new RangeError('The heads do not form a tree.');
      state[node] = 1;
      path.push(node);
    }
    // A token lies one step further than its head from every token placed before it.
    for (const node of path.reverse()) {
      const head = heads[node]! - 1;
      if (head < 0 && placed.length > 0) throw new RangeError('The heads have two roots.');
      for (const other of placed) {
        distances[node * n + other] = distances[other * n + node] =
          distances[head * n + other]! + 1;
      }
      state[node] = 2;
      placed.push(node);
    }
  }
  return distances;
}
