/** The positions of the `count` highest scores above `floor`, best first; the earlier wins a tie. */
export function top(scores: Float32Array, count: number, floor = 0): number[] {
  const byScore = (a: number, b: number): number => scores[b]! - scores[a]! || a - b;
  const kept: number[] = [];
  if (count < 1) return kept;
  // Half of the blocks reach the median of their maxima, so at least `count` scores do.
  const block = Math.floor(scores.length / (2 * count));
  let bar = -Infinity;
  if (block > 1) {
    const maxima = new Float32Array(2 * count);
    for (let i = 0; i < maxima.length; i++) {
      let highest = -Infinity;
      for (let at = i * block; at < (i + 1) * block; at++) {
        if (scores[at]! > highest) highest = scores[at]!;
      }
      maxima[i] = highest;
    }
    bar = maxima.sort()[count]!;
  }
  for (let at = 0; at < scores.length; at++) {
    if (scores[at]! >= bar && scores[at]! > floor) kept.push(at);
  }
  // A typed array sorts far faster than a comparison can, so it finds the lowest score that is kept.
  const values = new Float32Array(kept.length);
  for (let at = 0; at < kept.length; at++) values[at] = scores[kept[at]!]!;
  const lowest = values.sort()[kept.length - count] ?? -Infinity;
  const best = kept.filter((at) => scores[at]! >= lowest);
  return best.sort(byScore).slice(0, count);
}

/** The largest score, or 0. */
export function highest(scores: Float32Array): number {
  let found = 0;
  for (let at = 0; at < scores.length; at++) if (scores[at]! > found) found = scores[at]!;
  return found;
}
