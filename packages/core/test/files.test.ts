import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, scratchFolder } from '../../../test/scratch.ts';
import { removeLeftovers } from '../src/files.ts';
import { openTensors, writeTensors } from '../src/safetensors.ts';
import { readStored, writeStored } from '../src/stored.ts';

test('float16 and bfloat16 are read as IEEE 754 defines them', async () => {
  const path = join(scratchFolder(), 'halves.safetensors');
  const tensors = { half: { dtype: 'F16', shape: [6] }, brain: { dtype: 'BF16', shape: [2] } };
  await writeTensors(path, { tensors, metadata: { note: 'é' } }, async (put) => {
    await put('brain', 0, Uint16Array.of(0x3f80, 0xc049));
    await put('half', 3, Uint16Array.of(0x7bff, 0xfc00, 0x7e00));
    await put('half', 0, Uint16Array.of(0x0001, 0x0400, 0xc000));
  });
  const file = await openTensors(path);
  expect(file.metadata).toEqual({ note: 'é' });
  expect([...(await file.floats('half'))]).toEqual([2 ** -24, 2 ** -14, -2, 65504, -Infinity, NaN]);
  expect([...(await file.floats('brain'))]).toEqual([1, -3.140625]);
});

test('a write that does not finish leaves the old file and no other', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'x.safetensors');
  writeFileSync(path, 'old');
  const header = { tensors: { x: { dtype: 'F32', shape: [4] } }, metadata: {} };
  await expect(
    writeTensors(path, header, (put) => put('x', 0, new Float32Array(2))),
  ).rejects.toThrow('needs 16 bytes');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['x.safetensors'], 'old']);
});

test.each(['', 'version https://git-lfs', '\x02\0\0\0\0\0\0\0{x'])(
  '%j is no tensor file',
  async (content) => {
    const path = join(scratchFolder(), 'x.safetensors');
    writeFileSync(path, content);
    await expect(openTensors(path)).rejects.toThrow('is not a safetensors file');
  },
);

test('a stored file of another kind or a later version is refused', async () => {
  const path = join(scratchFolder(), 'x.json');
  await writeStored(path, { format: 'notes', version: 2 }, { text: 'a' });
  expect(await readStored(path, { format: 'notes', version: 2 })).toEqual({ text: 'a' });
  await expect(readStored(path, { format: 'notes', version: 1 })).rejects.toThrow(
    'Upgrade mathlens',
  );
  await expect(readStored(path, { format: 'other', version: 2 })).rejects.toThrow(
    'is not in the format other',
  );
});

const left = (name) => `${name}.${randomUUID()}.tmp`;

test.each([
  ['a.json', ['a.json'], ['b.json', 'a.json.gz', 'sub/a.json']],
  ['figures', ['figures/a.svg', 'figures/.deep/b.svg'], ['figures.csv', 'figures2/a.svg']],
  ['s/layer-*.json', ['s/layer-1.json', 's/layer-12.json'], ['s/best.json']],
  ['p/layer-*', ['p/layer-1/seed-1.safetensors'], ['p/best-layer/depth.safetensors']],
  ['tiny(2)/lr[3]', ['tiny(2)/lr[3]', 'tiny(2)/lr[3]/a'], ['tiny(2)/lr3', 'tiny2/lr[3]']],
  ['!{a,b} (c)?', ['!{a,b} (c)?'], ['!a (c)?', 'b']],
  ['missing/a.json', [], ['a.json']],
  ['a.json/below', [], ['a.json']],
])('the leftovers of %s are deleted, and nothing else', async (path, ours, others) => {
  const kept = ['a.json', 'a.json.tmp', 'a.json.1.tmp', 'figures/draft.tmp', ...others.map(left)];
  const folder = folderWith(
    Object.fromEntries([...kept, ...ours.map(left)].map((name) => [name, ''])),
  );
  await removeLeftovers(join(folder, path));
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    /\.(tmp|json)$/.test(name),
  );
  expect(files.sort()).toEqual(kept.sort());
});
