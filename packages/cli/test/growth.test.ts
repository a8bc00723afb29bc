import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.ts';
import { bookOf, bookParts } from '../../premises/test/book.ts';
import { premises } from './in-process.ts';

afterEach(() => vi.restoreAllMocks());

async function trained(...flags) {
  const folder = folderWith({ 'book.tex': bookOf(bookParts(3, 5)) });
  const [root, index] = [join(folder, 'book.tex'), join(folder, 'index')];
  await premises(['train', '--library', root, '--out', index, ...flags]);
  return { folder, root, index };
}

test('update keeps the options of train, and follows a library that has moved', async () => {
  const { folder, root, index } = await trained('--kinds', 'lemma');
  const update = (...flags) => premises(['update', '--index', index, ...flags]);
  writeFileSync(root, bookOf(bookParts(4, 5)));
  expect((await update()).stderr).toContain('Statements: 20. Added: 5 (l3-0, l3-1, l3-2, …).');
  renameSync(root, join(folder, 'moved.tex'));
  expect((await update()).failure).toMatch(/book\.tex, which is no longer there.*--library/);
  await update('--library', join(folder, 'moved.tex'));
  expect((await update()).stderr).toContain('Statements: 20. Added: 0. Changed: 0. Removed: 0.');
});

test('evaluate gives the same figures for a library and for its index, as text and JSON', async () => {
  const { root, index } = await trained();
  const evaluate = (...flags) => premises(['evaluate', '--hold-out', '50%', ...flags]);
  const { stdout } = await evaluate('--library', root);
  const { methods } = JSON.parse((await evaluate('--index', index, '--format', 'json')).stdout);
  expect(stdout).toContain('the last 9 of 18 statements');
  expect(methods.map(({ method }) => method)).toEqual(['ranker', 'bm25', 'preceding']);
  for (const { method, all } of methods)
    expect(stdout).toMatch(new RegExp(`\n${method} +${all.map.value.toFixed(3)} \\(`));
  expect((await evaluate()).failure).toBe('Give either --library or --index.');
});
