import {
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { scratchFolder } from './scratch.ts';
import { copyWorkspace, mathlens, quickStart } from './workspace.ts';

/** Its 1,100 formulas make two parts in the store, of two layers each. */
function checkout() {
  const workspace = copyWorkspace(afterAll);
  workspace.write(
    'pipelines/own/experiment.yaml',
    `version: 1
data: { dataset: sample, train: 900, dev: 100, test: 100 }
models: [{ untrained: { blocks: 1, width: 16 } }]
layers: [1]
seeds: [1]
controls: false
probe: { rank: 4, maxEpochs: 1 }
premises:
  dataset: sample-library
  ranking: false
  models: [{ model: star, width: 8, hidden: 4, maxTokens: 8, epochs: 3 }]`,
  );
  return { ...workspace, results: () => workspace.read('pipelines/own/out/results.json') };
}

const [one, two, faulty] = [checkout(), checkout(), checkout()];
const store = join(faulty.folder, '.store');
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path))
    .sort();
const shards = () => filesIn(store, /layer-\d\.safetensors$/);
const writtenAt = (paths) => paths.map((path) => statSync(path).mtimeMs);
const age = (paths) => paths.forEach((path) => utimesSync(path, 0, 0));
const cache = (...args) => mathlens(faulty.folder, 'cache', ...args);

async function runInto(fault, after = 0) {
  const result = await faulty.launch('own', {
    NODE_OPTIONS: `--import ${new URL('fault.js', import.meta.url)}`,
    ...quickStart,
    NX_PARALLEL: '1',
    TEST_FAULT: fault,
    TEST_FAULT_AFTER: String(after),
  });
  // A dead run's lock is taken over after 30 s, which the tests do not wait for.
  age(filesIn(store, /\.busy$/));
  return result;
}
async function killAt(file, after) {
  const { signal, log } = await runInto(`kill:${file}`, after);
  expect(signal, log).toBe('SIGKILL');
}

// Each test goes on from the state that the one before it left.
describe('through Nx', { timeout: 400_000 }, () => {
  test('two clean runs in different folders, at once on one store, give the same bytes', async () => {
    const shared = { MATHLENS_CACHE: scratchFolder() };
    for (const { status, log } of await Promise.all(
      [one, two].map(({ launch }) => launch('own', shared)),
    ))
      expect(status, log).toBe(0);
    expect(one.results()).toBe(two.results());
    const { probing, premises, versions } = JSON.parse(one.results());
    for (const digest of [
      probing.corpus.sha256,
      probing.models[0].model.revision,
      premises.library.sha256,
    ])
      expect(digest).toMatch(/^[\da-f]{64}$/);
    expect(versions).toMatchObject({
      mathlens: expect.any(String),
      'onnxruntime-node': expect.any(String),
    });
  });

  test('a run is killed while it writes the sample, and then the trees', async () => {
    faulty.write('.store/embeddings/notes.txt', 'Not ours.');
    await killAt('sample.json');
    await killAt('trees.json');
  });

  test('a full disk is named, and a killed embedding goes on at the shard', async () => {
    const { status, log } = await runInto('full:embeddings.*layer-', 2);
    expect([status, log]).toEqual([
      1,
      expect.stringMatching(/mathlens: There is no room on the disk for .*layer-\d/),
    ]);
    const first = shards();
    const times = writtenAt(first);
    expect(first).toHaveLength(2);
    await killAt('embeddings.*layer-');
    await killAt('seed-1');
    expect([shards().length, writtenAt(first)]).toEqual([4, times]);
  });

  test('cache verify finds a truncated shard, and a run makes it and a deleted one again', async () => {
    const [cut, gone] = shards().filter((path) => path.endsWith('layer-1.safetensors'));
    const whole = [cut, gone].map((path) => readFileSync(path));
    truncateSync(cut, 5000);
    rmSync(gone);
    expect(cache('verify')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`Damaged: ${cut}`),
    });
    await killAt('results.json');
    expect([cut, gone].map((path, at) => readFileSync(path).equals(whole[at]))).toEqual([
      true,
      true,
    ]);
  });

  test('a killed training goes on at the epoch', async () => {
    faulty.comment('premises/src/neural/train.ts');
    await killAt('training', 2);
    // Only the third epoch is left to save. A run that began again would be killed at its second.
    const { signal, log } = await runInto('kill:training', 1);
    expect([signal, faulty.results()], log).toEqual([null, one.results()]);
  });

  test('after a kill in the report too, the outputs are those of a clean run', async () => {
    faulty.comment('report/src/html.ts');
    await killAt('report.html');
    expect((await faulty.launch('own')).ran).toEqual(['report']);
    for (const file of ['results.json', 'report.html', 'runs.csv'])
      expect(faulty.read(`pipelines/own/out/${file}`)).toBe(one.read(`pipelines/own/out/${file}`));
  });
});

test('cache lists the store, and prunes only what it is told to', () => {
  expect(cache('list').stdout).toMatch(/embeddings +untrained +2 [^]*leftover/);
  const [first] = shards();
  age([...filesIn(store, /\.tmp$/)]);
  expect(cache('prune').stdout).toContain('leftover');
  expect([filesIn(store, /\.tmp$/), shards().length]).toEqual([[], 4]);

  age([join(first, '..')]);
  cache('prune', '--older-than', '30', '--model', 'another');
  cache('prune', '--older-than', '30', '--dry-run');
  expect(shards()).toHaveLength(4);
  cache('prune', '--older-than', '30');
  expect(shards()).toHaveLength(2);

  writeFileSync(shards()[0], readFileSync(shards()[0]).fill(7, 1000, 1004));
  expect([cache('verify', '--delete').status, shards().length]).toEqual([0, 1]);
  cache('prune', '--all');
  expect(readdirSync(join(store, 'embeddings'))).toEqual(['notes.txt']);
});

test('compare gates on the tolerance', () => {
  const changed = JSON.parse(one.results());
  changed.probing.models[0].best.uuas.mean -= 0.02;
  changed.probing.models[0].model.name = 'new|<b>';
  one.write('new.json', JSON.stringify(changed));
  const compare = (...args) => mathlens(one.folder, 'compare', ...args);
  expect(
    compare('pipelines/own', join(two.folder, 'pipelines/own/out'), '--tolerance', '0'),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^\*\*Passed[^]*\| star \| random-1, F1 \| (\S+) \| \1 \| 0.0000 \|/,
    ),
  });
  expect(compare('pipelines/own', 'new.json')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /\| untrained → new\\\|\\<b\\> \| best layer, UUAS \|.*\| -0.0200 \| \*\*worse\*\* \|/,
    ),
  });
  const status = (...args) => compare(...args).status;
  expect(status('pipelines/own', 'new.json', '--tolerance', '0.03')).toBe(0);
  expect([
    status('new.json', 'pipelines/own'),
    status('new.json', 'pipelines/own', '--allow-better'),
  ]).toEqual([1, 0]);

  changed.probing.models[0].reading.overLong = 9;
  one.write('new.json', JSON.stringify(changed));
  expect(compare('pipelines/own', 'new.json', '--tolerance', '1')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('could not read 9 formulas, against 0'),
  });

  one.write('new.json', JSON.stringify({ ...JSON.parse(one.results()), premises: undefined }));
  expect(compare('pipelines/own', 'new.json')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 missing'),
  });
  expect(compare('pipelines/own', 'absent').stderr).toContain('absent is no results.json');
});
