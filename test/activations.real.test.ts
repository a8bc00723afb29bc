// Runs the Python recipe of docs/activations.md as it stands on the page.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readFormulas } from '@mathlens/corpus';
import { datasetFile, datasetManifest } from '@mathlens/corpus/datasets';
import { HubUnreachable, openCheckpoint } from '@mathlens/encoder';
import { runExperiment } from '@mathlens/experiment';
import { readResults } from '@mathlens/report';
import { expect, test } from 'vitest';
import { scratchFolder } from './scratch.ts';

const python = resolve(process.env.MATHLENS_PYTHON || '.venv/bin/python');
const id = 'sentence-transformers/all-MiniLM-L6-v2';

/** As they come, so with some that are too short, too long or do not parse. */
async function firstFormulas(count) {
  const { files } = await datasetManifest('math-se');
  const paths = await Promise.all(
    files.slice(0, 4).map(({ path }) => datasetFile('math-se', path)),
  );
  const formulas = new Set();
  for await (const formula of readFormulas(paths)) if (formulas.add(formula).size === count) break;
  return [...formulas];
}

test("the recipe's vectors score as MiniLM does when mathlens runs it", async ({ skip }) => {
  skip(!process.env.MATHLENS_ALL_MODELS, 'it takes minutes, and MATHLENS_ALL_MODELS is not set');
  skip(!process.env.MATHLENS_DATA, 'MATHLENS_DATA names no mirror of the data sets');
  skip(!existsSync(python), `there is no ${python} with test/reference/requirements.txt installed`);
  try {
    await (await openCheckpoint({ id })).fetch();
  } catch (error) {
    skip(error instanceof HubUnreachable, error.message);
    throw error;
  }
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'formulas.txt'), (await firstFormulas(900)).join('\n'));
  const command = [resolve('packages/cli/bin/mathlens.js'), 'tokens', 'formulas.txt'];
  writeFileSync(join(cwd, 'tokens.jsonl'), execFileSync(process.execPath, command, { cwd }));
  const [, recipe] = /```python\n(.*?)```/s.exec(readFileSync('docs/activations.md', 'utf8'));
  const env = { ...process.env, HF_HUB_OFFLINE: '1' };
  execFileSync(python, ['-c', recipe], { cwd, env, stdio: 'pipe' });

  await runExperiment(
    {
      version: 1,
      data: { formulas: 'formulas.txt', train: 300, dev: 50, test: 350 },
      models: [{ activations: 'vectors.safetensors' }, id],
      layers: [0, 2, 4],
      seeds: [1],
      probe: { rank: 64 },
      controls: false,
    },
    { base: cwd, out: join(cwd, 'out') },
  );
  const [theirs, ours] = (await readResults(join(cwd, 'out/results.json'))).probing.models;
  expect(theirs.layers.map(({ layer }) => layer)).toEqual([0, 2, 4]);
  // Rounding alone changes a probe's training, and can move one layer's UUAS by 0.006.
  for (const metric of ['uuas', 'dspr']) {
    const gaps = ours.layers.map(
      ({ test }, at) => test[metric].mean - theirs.layers[at].test[metric].mean,
    );
    console.log(
      `The ${metric} of layers 0, 2 and 4 differs by ${gaps.map((gap) => gap.toFixed(4))}`,
    );
    expect(Math.abs(gaps.reduce((a, b) => a + b) / gaps.length)).toBeLessThan(0.005);
    expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(0.015);
  }
});
