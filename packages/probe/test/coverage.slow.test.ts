import { describe, expect, test } from 'vitest';
import { coverage, readers } from './coverage.ts';

const cases = [...Object.keys(readers).map((name) => [name]), ['falling', 'levelling']];

describe.each([100, 1000])('at %i test formulas, 92% to 98% of the intervals cover', (formulas) => {
  test.each(cases.map((names) => [names.join(' less '), names]))('%s', (title, names) => {
    const found = coverage(
      { formulas, trials: 2000, seed: 1 },
      ...names.map((one) => readers[one]),
    );
    console.log(`${formulas} formulas, ${title}: UUAS ${found.uuas}, DSpr ${found.dspr}`);
    for (const share of Object.values(found)) {
      expect(share).toBeGreaterThanOrEqual(0.92);
      expect(share).toBeLessThanOrEqual(0.98);
    }
  });
});
