import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from './scratch.ts';
import { copyWorkspace, mathlens, quickStart } from './workspace.ts';

/** Its 1,100 formulas make two parts in the store, of one layer each. */
function checkout(atEnd) {
  const workspace = copyWorkspace(atEnd);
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

const [one, two] = [checkout(afterAll), checkout(afterAll)];
const cleanStore = scratchFolder(afterAll);
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path))
    .sort();
const shardsIn = (store) => filesIn(store, /layer-\d\.safetensors$/);
const writtenAt = (paths) => paths.map((path) => statSync(path).mtimeMs);
const age = (paths) => paths.forEach((path) => utimesSync(path, 0, 0));

beforeAll(async () => {
  const shared = { ...quickStart, MATHLENS_CACHE: cleanStore };
  const runs = await Promise.all([one, two].map(({ launch }) => launch('own', shared)));
  for (const { status, log } of runs) expect(status, log).toBe(0);
}, 400_000);

test('two clean runs in different folders, at once on one store, give the same bytes', () => {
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

test(
  'a run that meets a fault at every stage ends as a clean one does',
  { timeout: 600_000 },
  async () => {
    const { folder, read, launch } = checkout();
    const store = join(folder, '.store');
    const shards = () => shardsIn(store);
    async function runInto(fault, after = 0, target = 'report') {
      const env = {
        NODE_OPTIONS: `--import ${new URL('fault.js', import.meta.url)}`,
        ...quickStart,
        NX_PARALLEL: '1',
        TEST_FAULT: fault,
        TEST_FAULT_AFTER: String(after),
      };
      const result = await launch('own', env, target);
      // A dead run's lock is taken over after 30 s, which the test does not wait for.
      if (existsSync(store)) age(filesIn(store, /\.busy$/));
      return result;
    }
    async function killAt(file, after, target) {
      const { signal, log } = await runInto(`kill:${file}`, after, target);
      expect(signal, log).toBe('SIGKILL');
    }

    await killAt('sample.json');
    await killAt('trees.json');

    // A full disk is named, and a killed embedding goes on at the shard.
    const { status, log } = await runInto('full:embeddings.*layer-', 1, 'embed');
    expect([status, log]).toEqual([
      1,
      expect.stringMatching(/mathlens: There is no room on the disk for .*layer-\d/),
    ]);
    const first = shards();
    const times = writtenAt(first);
    expect(first).toHaveLength(1);
    await killAt('embeddings.*layer-', 0, 'embed');
    await killAt('seed-1', 0, 'probe');
    expect([shards().length, writtenAt(first)]).toEqual([2, times]);

    // cache verify finds a truncated shard, and the next run makes it and a deleted one again.
    const [cut, gone] = shards().filter((path) => path.endsWith('layer-1.safetensors'));
    const whole = [cut, gone].map((path) => readFileSync(path));
    truncateSync(cut, 5000);
    rmSync(gone);
    expect(mathlens(folder, 'cache', 'verify')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`Damaged: ${cut}`),
    });

    // Only the third epoch is left to save. A run that began again would be killed at its second.
    await killAt('training', 2, 'train');
    expect((await runInto('kill:training', 1, 'train')).status).toBe(0);

    await killAt('results.json');
    expect([cut, gone].map((path, at) => readFileSync(path).equals(whole[at]))).toEqual([
      true,
      true,
    ]);
    await killAt('figures');
    expect((await launch('own', quickStart)).ran).toEqual(['report']);
    const outputs = (from) =>
      readdirSync(join(from, 'pipelines/own/out'), { recursive: true }).sort();
    expect(outputs(folder)).toEqual(outputs(one.folder));
    for (const file of ['results.json', 'report.html', 'runs.csv'])
      expect(read(`pipelines/own/out/${file}`)).toBe(one.read(`pipelines/own/out/${file}`));
  },
);

test('cache lists the store, and prunes only what it is told to', () => {
  const folder = scratchFolder();
  const store = join(folder, '.store');
  const shards = () => shardsIn(store);
  const cache = (...args) => mathlens(folder, 'cache', ...args);
  cpSync(cleanStore, store, { recursive: true });
  writeFileSync(join(store, 'embeddings/notes.txt'), 'Not ours.');
  writeFileSync(`${shards()[0]}.${crypto.randomUUID()}.tmp`, 'Half');

  expect(cache('list').stdout).toMatch(/embeddings +untrained +2 [^]*leftover/);
  const [first] = shards();
  age([...filesIn(store, /\.tmp$/)]);
  expect(cache('prune').stdout).toContain('leftover');
  expect([filesIn(store, /\.tmp$/), shards().length]).toEqual([[], 2]);

  age([join(first, '..')]);
  cache('prune', '--older-than', '30', '--model', 'another');
  cache('prune', '--older-than', '30', '--dry-run');
  expect(shards()).toHaveLength(2);
  cache('prune', '--older-than', '30');
  expect(shards()).toHaveLength(1);

  const [kept] = shards();
  cpSync(kept, kept.replace('layer-1', 'layer-0'));
  expect([cache('verify', '--delete').status, shards().length]).toEqual([0, 1]);
  writeFileSync(kept, readFileSync(kept).fill(7, 1000, 1004));
  expect(cache('verify').status).toBe(1);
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
