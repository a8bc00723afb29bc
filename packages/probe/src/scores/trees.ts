// Trees as heads and as edges, and decoding a tree from distances.
/** Two tokens, counted from 0, the earlier first. */
export type Edge = [number, number];

/** Kruskal's algorithm. Of equally long edges, the one between earlier tokens is taken first. */
export function minimumSpanningTree(distances: ArrayLike<number>, size: number): Edge[] {
  const pairs: number[] = [];
  for (let i = 0; i < size; i++) for (let j = i + 1; j < size; j++) pairs.push(i * size + j);
  pairs.sort((a, b) => distances[a]! - distances[b]!);
  const component = Array.from({ length: size }, (_, token) => token);
  const edges: Edge[] = [];
  for (const pair of pairs) {
    const [i, j] = [Math.floor(pair / size), pair % size];
    const [kept, merged] = [component[i]!, component[j]!];
    if (kept === merged) continue;
    for (let token = 0; token < size; token++)
      if (component[token] === merged) component[token] = kept;
    if (edges.push([i, j]) === size - 1) break;
  }
  return edges;
}

export function edgesOf(heads: readonly number[]): Edge[] {
  return heads.flatMap((head, token): Edge[] =>
    head === 0 ? [] : [[Math.min(head - 1, token), Math.max(head - 1, token)]],
  );
}

/** The token whose gold edge this is, or −1 if the tree lacks the edge. */
export function dependentIn(heads: readonly number[], [i, j]: Edge): number {
  if (heads[i] === j + 1) return i;
  return heads[j] === i + 1 ? j : -1;
}

/** The heads of the minimum spanning tree when it hangs from the token `root`. */
export function directedTree(distances: ArrayLike<number>, root: number): number[] {
  const size = Math.sqrt(distances.length);
  const edges = minimumSpanningTree(distances, size);
  const heads = new Array<number>(size).fill(0);
  const reached = new Set([root]);
  for (const token of reached) {
    for (const [i, j] of edges) {
      if (i !== token && j !== token) continue;
      const other = i === token ? j : i;
      if (!reached.has(other)) heads[other] = token + 1;
      reached.add(other);
    }
  }
  return heads;
}

/** The number of edges between each token and the root. */
export function treeDepths(heads: readonly number[]): number[] {
  return heads.map((first) => {
    let depth = 0;
    for (let head = first; head !== 0; head = heads[head - 1]!) {
      if (++depth > heads.length) throw new RangeError('The heads do not form a tree.');
    }
    return depth;
  });
}

/** Of equally shallow tokens, the first. */
export const shallowest = (depths: readonly number[]): number =>
  depths.indexOf(Math.min(...depths));

/** The heads of the tree that links each token to the next. */
export const chainOf = (heads: readonly number[]): number[] => heads.map((_, token) => token);
