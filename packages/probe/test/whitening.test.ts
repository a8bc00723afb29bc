import { normalValues, seededRandom } from '@mathlens/core/random';
import { expect, test, vi } from 'vitest';
import { trainProbes } from '../src/index.ts';
import { paysToWhitenOnce } from '../src/solvers/whitened-rows.ts';
import { inverseRoot } from '../src/solvers/whitening.ts';
import { splits } from './planted.ts';

vi.mock('../src/solvers/whitened-rows.ts', { spy: true });

test.each([1, 1e3, 1e5])('the inverse root holds for eigenvalues from 0 to %d', async (largest) => {
  // H diag(values) H, for the reflection H = I − 2vv′, has the root H diag(roots) H.
  const width = 32;
  const v = [...normalValues(width, 1, seededRandom('reflection'))];
  const square = v.reduce((sum, x) => sum + x * x, 0);
  const h = (i, j) => Number(i === j) - (2 * v[i] * v[j]) / square;
  const withValues = (values) =>
    v.flatMap((_, i) =>
      v.map((_, j) => values.reduce((sum, x, k) => sum + h(i, k) * x * h(k, j), 0)),
    );
  const values = v.map((_, k) => (k ? largest ** (k / (width - 1)) : 0));
  const found = await inverseRoot(Float32Array.from(withValues(values)), 1, { threads: 1 });
  const expected = withValues(values.map((value) => (value + 1) ** -0.5));
  const errors = expected.map((value, at) => Math.abs(value - found[at]));
  expect(Math.max(...errors)).toBeLessThan(1e-5 + 1e-7 * largest);
});

test.each(['distance', 'parser'])('both ways to whiten train the same %s probe', async (loss) => {
  const all = splits();
  const few = {
    train: all.train.slice(0, 150),
    dev: all.dev.slice(0, 20),
    test: all.test.slice(0, 5),
  };
  async function devLosses(once) {
    paysToWhitenOnce.mockReturnValueOnce(once);
    const [{ run }] = await trainProbes(few, {
      loss,
      threads: 1,
      settings: { rank: 8, maxEpochs: 2 },
    });
    expect(paysToWhitenOnce).toHaveLastReturnedWith(once);
    return run.devLosses;
  }
  const expected = (await devLosses(false)).map((value) => expect.closeTo(value, 3));
  expect(await devLosses(true)).toEqual(expected);
});

test('an offset that all tokens share changes no probe', async () => {
  const all = splits();
  async function devLosses(offset) {
    const moved = (examples) =>
      examples.map(({ heads, vectors }) => ({ heads, vectors: vectors.map((x) => x + offset) }));
    const few = {
      train: moved(all.train.slice(0, 150)),
      dev: moved(all.dev),
      test: moved(all.test),
    };
    const [{ run }] = await trainProbes(few, { threads: 1, settings: { rank: 8, maxEpochs: 4 } });
    return run.devLosses;
  }
  const expected = (await devLosses(0)).map((value) => expect.closeTo(value, 1));
  expect(await devLosses(10_000)).toEqual(expected);
});
