// Nothing that mathlens wrote below an input folder is read as input, or counts in its checksum.
import { randomUUID } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '@mathlens/core/files';
import { readFormulas } from '@mathlens/corpus';
import { fingerprintPaths } from '@mathlens/corpus/fingerprint';
import { runExperiment } from '@mathlens/experiment';
import { readLibrary, sampleLibraryPath } from '@mathlens/premises/data';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { fixture, folderWith } from './scratch.ts';
import { mathlens, sampleFormulas } from './workspace.ts';

afterEach(() => vi.unstubAllEnvs());

const released = (name) => fixture(`releases/5d8d6a4/${name}`);
const lines = (from, to) => sampleFormulas.slice(from, to).join('\n');
const json = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const left = (name) => `${name}.${randomUUID()}.tmp`;
const library = readFileSync(sampleLibraryPath);

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function seenIn(path, options = {}) {
  const [formulas, skipped] = [[], []];
  const onSkipped = (message) => skipped.push(message);
  for await (const formula of readFormulas([path], { ...options, onSkipped }))
    formulas.push(formula);
  return { formulas, skipped, fingerprint: await fingerprintPaths([path], options) };
}

const probing = {
  version: 1,
  data: { formulas: ['.'] },
  models: [{ untrained: { blocks: 1, width: 16 } }],
  layers: [1],
  seeds: [1],
  controls: false,
  probe: { rank: 2, maxEpochs: 1 },
};

test('a folder without outputs has the fingerprint of its names and contents', async () => {
  const files = {
    'manifest.json': '{"format": "mathlens-dataset", "version": 1}',
    'out/a.txt': 'a',
    'out/slurm/batches/b.txt': 'b',
    'results/best.csv': 'model,score\n',
    'results/report.html': '<p>$c$</p>',
    'results/results.json': '["d"]',
    'results/stages/sample.json': '["e"]',
  };
  const listing = Object.entries(files).map(([name, content]) => [name, sha256(content)]);
  expect(await seenIn(folderWith(files))).toMatchObject({
    formulas: ['a', 'b', 'c', 'd', 'e'],
    fingerprint: sha256(JSON.stringify([listing])),
  });
});

test("the run's output folder counts at no moment, by whatever name", async () => {
  const folder = folderWith({ 'a.txt': 'x+y' });
  const link = join(folderWith(), 'link');
  symlinkSync(folder, link);
  const options = { except: [join(link, 'out')] };
  const before = await seenIn(folder, options);
  write(folder, { 'out/results.json': '{"form', 'out/tables/a.tex': '$z$' });
  symlinkSync(join(folder, 'out/tables'), join(folder, 'tables'));
  expect(await seenIn(folder, options)).toEqual(before);
  expect((await seenIn(join(folder, 'out/tables'), options)).formulas).toEqual(['z']);
});

test("earlier outputs, the store, Slurm's files and the settings do not count", async () => {
  const folder = folderWith({ 'a.txt': 'x+y', 'old/mine.csv': 'model,formula\ngpt,z' });
  const before = await seenIn(folder);
  cpSync(released('run'), join(folder, 'old'), { recursive: true });
  cpSync(released('run/stages'), join(folder, 'other/out/stages'), { recursive: true });
  cpSync(released('index'), join(folder, 'index'), { recursive: true });
  cpSync(released('store'), join(folder, 'cache'), { recursive: true });
  vi.stubEnv('MATHLENS_CACHE', join(folder, 'cache'));
  write(folder, {
    'experiment.yaml': 'version: 1',
    'slurm.yaml': 'partition: a',
    'cache/datasets/math-se/formulas.txt': 'q',
    'hub/models--lab--tiny/refs/main': 'a',
    'vendor/mathlens-0123456789ab.tgz': 'r',
    [left('killed/out/stages/sample.json')]: '{"for',
    'queued/out/slurm/batches/a.json': '{\n "format": "mathlens-slurm-batch"}',
    'queued/out/slurm/batches/a.sh': 'exec',
    'queued/out/slurm/logs/1.log': 'Sampling',
  });
  expect(before.formulas).toEqual(['x+y', 'z']);
  expect(await seenIn(folder)).toEqual(before);
});

test('an output that is named is read', async () => {
  const { splits } = json(released('run/stages/sample.json'));
  for (const name of ['run/stages/sample.json', 'run'])
    expect((await seenIn(released(name))).formulas).toContain(splits.test[0].latex);
});

test("a model's files are skipped aloud, and a lone vocab.txt is read", async () => {
  const folder = folderWith({ 'vocab.txt': 'x+y' });
  cpSync(fixture('tiny-bert'), join(folder, 'model'), { recursive: true });
  write(folder, { 'model/vocab.txt': '[PAD]\na\nb' });
  const { formulas, skipped } = await seenIn(folder);
  expect(formulas).toEqual(['x+y']);
  expect(skipped).toContainEqual(expect.stringMatching(/model.vocab.txt belongs to a model/));
});

test('an experiment that reads its own folder gives what a clean run gives', async () => {
  const kept = { 'a.txt': lines(0, 20), 'library.jsonl': library };
  const [used, clean] = [folderWith({ ...kept, 'b.txt': lines(20, 40) }), folderWith(kept)];
  const premises = { library: '.', models: ['bm25'], ranking: false };
  async function run(base, out) {
    vi.stubEnv('MATHLENS_CACHE', join(base, 'cache'));
    await runExperiment({ ...probing, title: 'Own', premises }, { base, out: join(base, out) });
    return readFileSync(join(base, out, 'results.json'), 'utf8');
  }
  await run(used, 'out');
  rmSync(join(used, 'b.txt'));
  const leftovers = ['out/stages/sample.json', 'out/figures/a.svg'].map(left);
  write(used, Object.fromEntries(leftovers.map((name) => [name, '{'])));
  const expected = await run(clean, 'out');
  expect(await run(used, 'out')).toBe(expected);
  expect(leftovers.filter((name) => existsSync(join(used, name)))).toEqual([]);
  expect(await run(used, 'again')).toBe(expected);

  // As when the output folder was the input folder itself.
  const before = [await seenIn(clean), await readLibrary([clean])];
  cpSync(join(used, 'out'), clean, { recursive: true });
  expect([await seenIn(clean), await readLibrary([clean])]).toEqual(before);
});

test("the user's files in the output folder are not left out in silence", async () => {
  const base = folderWith({ 'a.txt': 'x+y', 'out/b.txt': 'y+z', 'out/named/c.txt': 'z+w' });
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  const experiment = { ...probing, data: { formulas: ['.', 'out/named'] } };
  await expect(runExperiment(experiment, { base, out: join(base, 'out') })).rejects.toThrow(
    '(2 read)',
  );
  expect(told.mock.calls).toEqual([
    [expect.stringMatching(/b\.txt, because .* is the output folder/)],
  ]);
});

test.each([probing, { version: 1, premises: { library: '.', models: ['bm25'] } }])(
  'outputs may not go to the input folder itself (%#)',
  async (experiment) => {
    const base = folderWith({ 'library.jsonl': library });
    await expect(runExperiment(experiment, { base, out: base })).rejects.toThrow(
      `such as ${join(base, 'results')}`,
    );
    expect(readdirSync(base)).toEqual(['library.jsonl']);
  },
);

test('on the command line, a removed formula does not come back', () => {
  const folder = folderWith({
    'notes/a.txt': lines(0, 20),
    'notes/b.txt': lines(20, 40),
    'notes/library/all.jsonl': '{"id": "one", "text": "Let $x=1$."}',
  });
  function run(...args) {
    const { status, stdout, log } = mathlens(folder, ...args.flatMap((part) => part.split(' ')));
    expect(status, log).toBe(0);
    return stdout;
  }
  const model = '--model notes/model --formulas notes';
  cpSync(fixture('tiny-bert'), join(folder, 'notes/model'), { recursive: true });
  run(
    'probe',
    model,
    '--layers 1 --seeds 1 --rank 2 --max-epochs 1 --no-controls --out notes/results',
  );
  run('embed', model, '--out notes/vectors.txt');
  run('premises train --library notes/library --out notes/library/index');
  rmSync(join(folder, 'notes/b.txt'));
  const read = run('formulas notes').trim().split('\n');
  expect(read).toEqual([...sampleFormulas.slice(0, 20), 'x=1']);
});
