// The highest of a list of scores.
import { supportOf } from './arrays.ts';

/** Puts `position` into a heap of `size` in place of its root, which is the worst of them. */
function replaceWorst(
  heap: Int32Array,
  size: number,
  scores: Float32Array,
  position: number,
): void {
  const score = scores[position]!;
  let hole = 0;
  for (let child = 1; child < size; child = 2 * hole + 1) {
    let worse = scores[heap[child]!]!;
    if (child + 1 < size) {
      const right = scores[heap[child + 1]!]!;
      if (right < worse || (right === worse && heap[child + 1]! > heap[child]!)) {
        worse = right;
        child++;
      }
    }
    if (score < worse || (score === worse && position > heap[child]!)) break;
    heap[hole] = heap[child]!;
    hole = child;
  }
  heap[hole] = position;
}

/**
 * The positions of the `count` highest scores above `floor`, best first; the earlier wins a tie.
 * With `allowed`, a position at which that is 0 is passed over.
 */
export function top(
  scores: Float32Array,
  count: number,
  floor: number = 0,
  allowed?: Float32Array,
): number[] {
  if (count < 1) return [];
  const byScore = (a: number, b: number): number => scores[b]! - scores[a]! || a - b;
  const support = floor >= 0 && !allowed ? supportOf(scores) : undefined;
  if (support) {
    const above = support.filter((at) => scores[at]! > floor);
    return above.sort(byScore).slice(0, count);
  }
  const first: number[] = [];
  let at = 0;
  for (; at < scores.length && first.length < count; at++)
    if (scores[at]! > floor && (!allowed || allowed[at] !== 0)) first.push(at);
  first.sort(byScore);
  if (at === scores.length) return first;
  const heap = new Int32Array(first.reverse());
  for (let bar = scores[heap[0]!]!; at < scores.length; at++) {
    if (!(scores[at]! > bar) || (allowed && allowed[at] === 0)) continue;
    replaceWorst(heap, heap.length, scores, at);
    bar = scores[heap[0]!]!;
  }
  for (let size = heap.length - 1; size >= 0; size--) {
    first[size] = heap[0]!;
    replaceWorst(heap, size, scores, heap[size]!);
  }
  return first;
}

/** The largest score, or 0. */
export function highest(scores: Float32Array): number {
  const support = supportOf(scores);
  let found = 0;
  if (support) {
    for (const at of support) if (scores[at]! > found) found = scores[at]!;
  } else {
    for (let at = 0; at < scores.length; at++) if (scores[at]! > found) found = scores[at]!;
  }
  return found;
}
