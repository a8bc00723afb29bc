export interface BottomK<T> {
  /** Whether an item of this rank could still be kept. Asking first spares building the item. */
  admits(rank: number): boolean;
  offer(rank: number, key: string, item: T): void;
  /** The kept items, lowest rank first. */
  items(): T[];
}

/**
 * Keeps the `size` keys of lowest rank, and of the items offered under one key the first by
 * `precedes`. The outcome does not depend on the order of the offers.
 */
export function bottomK<T>(size: number, precedes: (a: T, b: T) => boolean): BottomK<T> {
  let kept = new Map<string, { rank: number; item: T }>();
  let cutoff = Infinity;
  function prune(): void {
    const lowest = [...kept]
      .sort(([keyA, a], [keyB, b]) => a.rank - b.rank || (keyA < keyB ? -1 : 1))
      .slice(0, size);
    if (lowest.length === size) cutoff = lowest.at(-1)![1].rank;
    kept = new Map(lowest);
  }
  return {
    admits: (rank) => rank <= cutoff,
    offer(rank, key, item) {
      const rival = kept.get(key);
      if (!rival || precedes(item, rival.item)) kept.set(key, { rank, item });
      if (kept.size >= 1.5 * size) prune();
    },
    items() {
      prune();
      return [...kept.values()].map(({ item }) => item);
    },
  };
}
