import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report/results';
import { afterAll, expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { listStore, runExperiment } from '../src/index.ts';

const base = scratchFolder(afterAll);
vi.stubEnv('MATHLENS_CACHE', join(base, 'store'));
const formulas = Array.from({ length: 21 }, (_, at) => `a${'+x'.repeat(at)}=y`);
writeFileSync(join(base, 'formulas.txt'), formulas.join('\n'));

async function run(folder, models) {
  const out = join(base, folder);
  const steps = [];
  const settings = { layers: [1], seeds: [1], probe: { rank: 2, maxEpochs: 1 }, controls: false };
  await runExperiment(
    { version: 1, data: { formulas: 'formulas.txt' }, models, ...settings },
    { base, out, threads: 1, progress: (doing, done) => steps.push([doing, done]) },
  );
  const trained = steps.filter(([doing, done]) => doing.startsWith('Probing') && done < 1).length;
  return { out, trained, ...(await readResults(join(out, 'results.json'))).probing };
}

const first = await run('first', [{ folder: fixture('tiny-bert'), name: 'Before' }]);
const second = await run('second', [
  { folder: fixture('tiny-bert'), name: 'After' },
  { folder: fixture('tiny-roberta'), name: 'Before' },
]);

test("a model's new name trains nothing, and another model under the old name is trained", async () => {
  expect([first.trained, second.trained]).toEqual([1, 1]);
  expect(second.models[0].layers).toEqual(first.models[0].layers);
  expect(second.models[1].layers).not.toEqual(first.models[0].layers);
  expect(readdirSync(join(second.out, 'probes/after/layer-1'))).toEqual(['seed-1.safetensors']);
  expect((await listStore()).filter(({ kind }) => kind === 'probe')).toHaveLength(2);
});

test('models are compared without controls too, and a table with no pairs has its header', () => {
  const lines = ({ out }) => readFileSync(join(out, 'comparisons.csv'), 'utf8').trim().split('\n');
  expect(second.comparisons).toMatchObject([{ first: 'After', second: 'Before' }]);
  expect(lines(first)).toEqual([lines(second)[0]]);
});
