import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packRows } from '../src/packing.ts';

test('every item gets a place of its own, and no two rows could be one', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 32 }), { maxLength: 60 }),
    (lengths) => {
      const rows = packRows(lengths, 32);
      expect(
        rows
          .flat()
          .map(({ item }) => item)
          .sort((a, b) => a - b),
      ).toEqual([...lengths.keys()]);
      const used = rows.map((row) =>
        row.reduce((end, { item, start }) => {
          expect(start).toBe(end);
          return end + lengths[item];
        }, 0),
      );
      expect(Math.max(...used)).toBeLessThanOrEqual(32);
      const [least, next = Infinity] = used.sort((a, b) => a - b);
      if (rows.length) expect(least + next).toBeGreaterThan(32);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('an item longer than a row is refused', () => {
  expect(() => packRows([3, 9], 8)).toThrow('length 9 fits no row of 8');
});

test('rows of several capacities take turns, and a long item waits for a long row', () => {
  const items = packRows([5, 5, 1, 2], [6, 2]).map((row) => row.map(({ item }) => item));
  expect(items).toEqual([[0, 2], [3], [1]]);
  expect(packRows([5, 5], [6, 2]).map(({ length }) => length)).toEqual([1, 0, 1]);
});
