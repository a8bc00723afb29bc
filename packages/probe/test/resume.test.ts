import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { trainProbes } from '../src/index.ts';
import { splits } from './planted.ts';

const { train, dev } = splits();
const data = { train: train.slice(0, 100), dev, test: dev.slice(0, 5) };
const saved = () => readdirSync(join(process.env.MATHLENS_CACHE, 'training'));

// Above rank 128 the fast solver widens in the eleventh of twelve epochs.
describe.each([
  { solver: 'fast', rank: 130 },
  { solver: 'reference', rank: 8, learningRate: 0.02 },
])('$solver', (solver) => {
  const options = { seeds: [1, 2], threads: 1, settings: { ...solver, maxEpochs: 12 } };
  beforeEach(() => void vi.stubEnv('MATHLENS_CACHE', scratchFolder()));

  async function cutAt(end) {
    const onProgress = (share) => {
      if (share >= end) throw new Error('cut');
    };
    await expect(trainProbes(data, { ...options, saveEveryMs: 0, onProgress })).rejects.toThrow(
      'cut',
    );
  }
  async function resumed(examples = data) {
    const shares = [];
    const trained = await trainProbes(examples, {
      ...options,
      onProgress: (share) => shares.push(share),
    });
    return { trained, from: shares[0] };
  }

  test.each([6 / 24, 23 / 24])('goes on from %f of the work, to the same probes', async (end) => {
    const whole = await trainProbes(data, options);
    await cutAt(end - 1e-9);
    expect(await resumed()).toEqual({ trained: whole, from: expect.closeTo(end, 9) });
    expect(saved()).toEqual([]);
  });

  test('with keep, a seed is trained once, unless its data or its file have changed', async () => {
    const brief = { ...options, settings: { ...solver, maxEpochs: 1 } };
    async function kept(seeds, examples = data) {
      const shares = [];
      const onProgress = (share) => shares.push(share);
      const trained = await trainProbes(examples, { ...brief, seeds, keep: true, onProgress });
      return { trained, epochs: shares.length - 1 };
    }
    const whole = await trainProbes(data, brief);
    await kept([2]);
    expect(await kept([1, 2])).toEqual({ trained: whole, epochs: 1 });
    const folder = join(process.env.MATHLENS_CACHE, 'probes');
    const path = join(folder, readdirSync(folder)[0]);
    writeFileSync(path, readFileSync(path).fill(7, 1000, 1004));
    expect(await kept([1, 2])).toEqual({ trained: whole, epochs: 1 });
    expect((await kept([1], { ...data, dev: dev.slice(1) })).epochs).toBe(1);
  });

  test('starts over for other data, or when its file is damaged', async () => {
    await cutAt(0.25);
    expect((await resumed({ ...data, dev: dev.slice(1) })).from).toBe(0);
    const path = join(process.env.MATHLENS_CACHE, 'training', saved()[0]);
    const { tensors } = await openTensors(path);
    expect([...tensors.keys()].sort()).toEqual(['best', 'energy', 'momentum', 'weights']);
    writeFileSync(path, readFileSync(path).fill(7, 1000, 1004));
    expect((await resumed()).from).toBe(0);
  });
});
