import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTensors } from '@mathlens/core/safetensors';
import { expect, test } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { locateFormulas, openActivations, readActivations } from '../src/activations/index.ts';
import { cutRanges } from '../src/activations/npz.ts';
import { chosenLayers } from '../src/model.ts';

const formula = (latex, tokens = [...latex]) => ({ latex, tokens });
const all = [formula('a + b', [...'a+b']), formula('x^2'), formula('a+b'), formula('-y')];
const made = (name) => fixture(`activations/${name}`);
/** What make_activation_fixtures.py puts into these rows. */
const rowsOf = (layer, ...rows) => Float32Array.from(rows.flatMap((row) => [layer, row, -row / 4]));

async function written(shapes, { metadata = {}, dtype = 'F32', fill = (_, at) => at } = {}) {
  const path = join(scratchFolder(), 'own.safetensors');
  const entries = Object.entries(shapes);
  const tensors = Object.fromEntries(entries.map(([name, shape]) => [name, { dtype, shape }]));
  await writeTensors(path, { tensors, metadata }, async (put) => {
    for (const [name, shape] of entries)
      await put(name, 0, new Float32Array(shape.reduce((a, b) => a * b, 1)).map(fill));
  });
  return path;
}

async function read(path, layer, wanted) {
  const file = await openActivations(path);
  return readActivations(file, layer, locateFormulas(file, all, wanted, 'f.txt'));
}

test.for([
  ...['float16', 'bfloat16', 'float32', 'float64'].map((type) => `${type}.safetensors`),
  ...['float16', 'float64', 'deflated', 'zip64'].map((form) => `${form}.npz`),
])("Python's %s gives each formula its own rows", async (name) => {
  const file = await openActivations(made(name));
  expect(file).toMatchObject({ layers: [2, 10], rows: 11, width: 3 });
  expect(file.others).toEqual(name === 'float64.npz' ? ['labels'] : []);
  expect(await read(made(name), 10, [all[3], all[1], all[3]])).toEqual([
    rowsOf(10, 9, 10),
    rowsOf(10, 3, 4, 5),
    rowsOf(10, 9, 10),
  ]);
});

test('ranges are cut rightly wherever the chunks end', async () => {
  const bytes = Uint8Array.from({ length: 20 }, (_, at) => at);
  const ranges = [[0, 2], [2, 3], [5, 14], [19, 20]]; // prettier-ignore
  for (let size = 1; size <= 20; size++) {
    const chunks = [];
    for (let at = 0; at < 20; at += size) chunks.push(bytes.subarray(at, at + size));
    const cuts = [];
    for await (const cut of cutRanges(chunks, ranges)) cuts.push(new Uint8Array(cut));
    expect(cuts).toEqual(ranges.map((range) => bytes.slice(...range)));
  }
});

test('of two spellings of the same tokens, a formula gets the rows of its own', async () => {
  const wanted = [all[2], formula('a  +b', [...'a+b'])];
  const [own, other] = await read(made('float32.safetensors'), 2, wanted);
  expect([own[1], other[1]]).toEqual([6, 0]);
});

test('a formula with no tokens in the metadata has no rows', async () => {
  const tokens = JSON.stringify([all[0].tokens, [], all[2].tokens, all[3].tokens]);
  const path = await written({ 'layer.1': [8, 1] }, { metadata: { tokens } });
  expect((await read(path, 1)).map((rows) => [...rows])).toEqual([
    [0, 1, 2],
    [],
    [3, 4, 5],
    [6, 7],
  ]);
});

test('a formula whose bare word the file has letter by letter is marked, and has no rows', async () => {
  const now = [formula('cos x', ['cos', 'x']), formula('-y')];
  const tokens = JSON.stringify([[...'cosx'], [...'-y']]);
  const file = await openActivations(
    await written({ 'layer.1': [6, 1] }, { metadata: { tokens } }),
  );
  expect(locateFormulas(file, now)).toEqual([
    { ...now[0], rows: [0, 0], hasOtherTokens: true },
    { ...now[1], rows: [4, 6] },
  ]);
  const unlisted = await openActivations(await written({ 'layer.1': [6, 1] }));
  expect(() => locateFormulas(unlisted, now)).toThrow(/earlier version.* cos as one token/);
});

test('the layers are those of the file', async () => {
  const file = await openActivations(made('deflated.npz'));
  expect(chosenLayers(await file.info(), 'all')).toEqual([2, 10]);
  expect(() => chosenLayers(file, [2, 3])).toThrow(
    'deflated has no layer 3. Its layers are 2, 10.',
  );
});

const sound = { 'layer.1': [11, 2] };
const listing = (...formulas) => ({
  metadata: { tokens: JSON.stringify(formulas.map((text) => [...text])) },
});
const exported = (more) => ({ metadata: { format: 'mathlens-embeddings', version: '1', ...more } });

test.for([
  [/has 12 rows, and the 4 formulas of f.txt have 11 tokens/, { 'layer.1': [12, 2] }],
  [/lists 2 formulas, and f.txt has 4/, sound, listing('a+b', 'x^2')],
  [/Formula 2 is "a \+ b" .* and "x \^ 2"/, sound, listing('a+b', 'a+b', 'x^2', '-y')],
  [/has 11 rows, and its metadata lists 9 tokens/, sound, listing('a+b', 'x^2', 'a+b', '')],
  [/"tokens" of .* must be JSON/, sound, { metadata: { tokens: 'a b' } }],
  [/has version 2 of/, sound, exported({ version: '2' })],
  [/width 2, and .* says 8/, sound, exported({ model: '{"architecture":"bert","width":8}' })],
  [/layer.2 in .* has width 3, and layer.1 has 2/, { ...sound, 'layer.2': [11, 3] }],
  [/layer.2 in .* has 9 rows, and layer.1 has 11/, { ...sound, 'layer.2': [9, 2] }],
  [/shape \[4, 3, 2\], and must be \[tokens, width\]/, { 'layer.1': [4, 3, 2] }],
  [/has no layer: it holds hidden, layer_1/, { hidden: [1], layer_1: [11, 2] }],
  [/has no layer.1/, { 'layer.4': [11, 2] }],
  [/has the type I32/, sound, { dtype: 'I32' }],
  [/NaN in row 4, .* token \^ of x\^2/, sound, { fill: (_, at) => (at === 9 ? NaN : 0) }],
  [/infinite number.* in row 0/, sound, { fill: () => Infinity }],
])('a faulty file is refused with %s', async ([message, shapes, options]) => {
  const reading = read(await written(shapes, options), 1);
  await expect(reading).rejects.toThrow(message);
  await expect(reading).rejects.toMatchObject({ name: 'InputError' });
});

test('an archive that would be misread is refused', async () => {
  await expect(read(made('fortran.npz'), 2)).rejects.toThrow(/Fortran order.*ascontiguousarray/);
  await expect(read(made('big-endian.npz'), 2)).rejects.toThrow('has the type >f4');
  const [path, bytes] = [join(scratchFolder(), 'own.npz'), readFileSync(made('float16.npz'))];
  bytes[bytes.indexOf('NUMPY') + 140] ^= 1;
  writeFileSync(path, bytes);
  await expect(read(path, 2)).rejects.toThrow('fails its checksum');
});
