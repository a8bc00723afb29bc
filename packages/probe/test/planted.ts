import { normalValues, seededRandom, shuffled } from '@mathlens/core/random';

const signal = 12;
export const width = 24;
const mixing = normalValues(width * width, width ** -0.5, seededRandom('mixing'));

/** A unit step along an axis of its own for each edge, beside noise, all mixed linearly. */
function planted(random) {
  const size = 6 + Math.floor(random() * 7);
  const order = shuffled([...Array(size).keys()], random);
  const axes = shuffled([...Array(signal).keys()], random);
  const [heads, points] = [[], []];
  order.forEach((token, at) => {
    const parent = at ? order[Math.floor(random() * at)] : -1;
    heads[token] = parent + 1;
    points[token] = normalValues(width, 2, random).map((noise, axis) =>
      axis >= signal ? noise : (points[parent]?.[axis] ?? 0) + Number(axis === axes[at]),
    );
  });
  return { heads, points };
}

export function splits(reorder = (points) => points) {
  const random = seededRandom('trees');
  const mixed = (point) =>
    [...point].map((_, row) =>
      point.reduce((sum, value, axis) => sum + value * mixing[row * width + axis], 0),
    );
  const examples = (count) =>
    Array.from({ length: count }, () => {
      const { heads, points } = planted(random);
      return { heads, vectors: Float32Array.from(reorder(points, random).flatMap(mixed)) };
    });
  return { train: examples(1000), dev: examples(100), test: examples(100) };
}
