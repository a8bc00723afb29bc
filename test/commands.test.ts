import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { readProbe } from '@mathlens/probe';
import { readResults } from '@mathlens/report';
import { expect, test } from 'vitest';
import { fixture, scratchFolder } from './scratch.ts';
import { mathlens, sampleFormulas as sample } from './workspace.ts';

function folderWith(formulas) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'formulas.txt'), formulas.join('\n'));
  return folder;
}
const run = (folder, command, ...args) =>
  mathlens(
    folder,
    command,
    '--model',
    fixture('tiny-bert'),
    '--formulas',
    'formulas.txt',
    '--out',
    'out',
    ...args,
  );

test('embed writes what transformers computes, and names what it leaves out', async () => {
  const folder = folderWith(['x', 'a+(b', 'A\\cup B=C']);
  const { status, stderr } = run(folder, 'embed');
  expect([status, stderr]).toEqual([0, expect.stringContaining('a+(b')]);
  const ours = await openTensors(join(folder, 'out'));
  const theirs = await openTensors(fixture('tiny-bert/expected.safetensors'));
  expect(JSON.parse(ours.metadata.tokens)).toEqual(JSON.parse(theirs.metadata.tokens).slice(0, 2));
  const expected = [...(await theirs.floats('layer.2')).subarray(0, 6 * 16)];
  expect([...(await ours.floats('layer.2'))]).toEqual(
    expected.map((value) => expect.closeTo(value, 4)),
  );
});

test('probe writes results, tables, probes and the report, the same in any folder', async () => {
  const folders = [folderWith(sample.slice(0, 140)), folderWith(sample.slice(0, 140).reverse())];
  const results = [];
  for (const folder of folders) {
    const { status, stdout, log } = run(
      folder,
      'probe',
      '--rank',
      '4',
      '--max-epochs',
      '2',
      '--layers',
      '1-2',
    );
    expect(status, log).toBe(0);
    expect(stdout).toContain('chain baseline');
    results.push((await readResults(join(folder, 'out/results.json'))).probing);
  }
  expect(results[0].models).toEqual(results[1].models);
  expect(results[0].sample.sizes).toEqual({ train: 100, dev: 20, test: 20 });
  expect(results[0].models[0].layers.map(({ layer, runs }) => [layer, runs.length])).toEqual([
    [1, 3],
    [2, 3],
  ]);
  const out = join(folders[0], 'out');
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(['best.csv', 'layers.csv', 'runs.csv', 'report.html']),
  );
  expect(await readProbe(join(out, 'probes/tiny-bert/layer-2/seed-3.safetensors'))).toMatchObject({
    width: 16,
    rank: 4,
  });
});

test.each([
  [
    'a model that is not there',
    sample,
    ['--model', 'lab/absent'],
    'lab/absent is not in the Hugging Face cache',
  ],
  ['a layer out of range', sample, ['--layers', '0,3'], 'tiny-bert has no layer 3'],
  ['an empty corpus', [], [], 'formulas.txt'],
  ['a small corpus', ['a+b', 'a-b'], [], 'Too few formulas'],
])('%s gets one message', (_, formulas, args, message) => {
  const { status, stdout, stderr } = run(folderWith(formulas), 'probe', ...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
});

test('doctor names each engine, and one that does not work is refused for the same reason', ({
  skip,
}) => {
  const folder = folderWith(['a+b']);
  const { status, stdout } = mathlens(folder, 'doctor');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^onnx-cpu +works.*\nonnx-cuda .*\ntfjs-gpu /),
  ]);
  const missing = [...stdout.matchAll(/^(\S+) +does not work: (.*)$/gm)];
  skip(missing.length === 0, 'every engine works here');
  for (const [, engine, reason] of missing) {
    const refused = run(folder, 'embed', '--engine', engine);
    expect([refused.status, refused.stderr]).toEqual([
      1,
      expect.stringContaining(`${engine} cannot run: ${reason}`),
    ]);
    expect(readdirSync(folder)).not.toContain('out');
  }
});
