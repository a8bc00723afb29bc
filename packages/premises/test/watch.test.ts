import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { askPremises, trainIndex, watchIndex } from '../src/finder.ts';
import { groupsIndex, lemma } from './groups.ts';

async function watchedBook(root) {
  const folder = scratchFolder();
  const watched = await watchIndex(await groupsIndex(folder, root));
  onTestFinished(watched.close);
  const lastId = async () => (await watched.current()).index.statements.at(-1).id;
  return { at: (name) => join(folder, name), watched, lastId };
}

it('a save counts in the very next answer, and nothing else makes it read', async () => {
  const { at, watched } = await watchedBook();
  const { revision } = await watched.current();
  writeFileSync(at('main.aux'), '');
  expect((await watched.current()).revision).toBe(revision);
  // Editors save by replacing the file.
  const text = readFileSync(at('groups.tex'), 'utf8') + lemma('new', 'A $p$-group is nilpotent.');
  writeFileSync(at('saving'), text);
  renameSync(at('saving'), at('groups.tex'));
  const { index } = await watched.current();
  const { alreadyStated } = await askPremises(index, { text: 'A $q$-group is nilpotent' });
  expect(alreadyStated).toMatchObject([{ id: 'new' }]);
});

it('keeps the last good library through a fault, which a new file may mend', async () => {
  const { at, watched, lastId } = await watchedBook();
  appendFileSync(at('groups.tex'), '\\input{rings}\n');
  expect((await watched.current()).fault).toMatch(/groups\.tex.*rings/);
  expect(await lastId()).toBe('lem:hom');
  writeFileSync(at('rings.tex'), lemma('ring', 'A ring has a zero.'));
  await expect.poll(lastId, { timeout: 60_000 }).toBe('ring');
  appendFileSync(at('rings.tex'), lemma('field', 'A field is a ring.'));
  expect([await lastId(), (await watched.current()).fault]).toEqual(['field', undefined]);
});

it('finds a new file in a folder', async () => {
  const { at, lastId } = await watchedBook('.');
  const document = `\\documentclass{book}\\begin{document}${lemma('ring', 'A ring.')}\\end{document}`;
  writeFileSync(at('rings.tex'), document);
  await expect.poll(lastId, { timeout: 60_000 }).toMatch(/ring$/);
});

it('refuses an index that does not know its files', async () => {
  const index = trainIndex({ statements: [{ id: 'a', text: 'A set' }], citations: [[]] });
  await expect(watchIndex(index)).rejects.toThrow('cannot be watched');
});
