import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fixture, folderWith } from '../../../test/scratch.ts';
import * as premises from '../src/index.ts';
import { rank } from '../src/ranker/ranking.ts';
import { countViews } from '../src/ranker/terms/count-views.ts';
import { librarySpace } from '../src/ranker/space.ts';
import { bookOf, bookParts } from './book.ts';

const { askPremises, readIndex, readLibrary, refreshIndex, updateIndex, writeIndex } = premises;
const parts = bookParts(2, 5);
const added = String.raw`\begin{lemma}\label{new}A quokka is $\Hom(q, q)$.\end{lemma}\begin{proof}\ref{d0}\end{proof}`;
const edited = [parts[0], added, parts[1].replace('Each', 'No wombat or'), ...parts.slice(2, -1)];
const question = { text: 'Each quokka has a wombat.' };

async function project(train = (library) => premises.trainIndex(library)) {
  const folder = folderWith({ 'book/main.tex': bookOf(parts) });
  const root = join(folder, 'book', 'main.tex');
  await writeIndex(join(folder, 'book', 'index'), await train(await readLibrary([root]), folder));
  return { folder, root, index: await readIndex(join(folder, 'book', 'index')) };
}

it('an update equals a fresh count under the same trees, and says what has changed', async () => {
  const { root, index } = await project();
  writeFileSync(root, bookOf(edited));
  const update = await refreshIndex(index);
  expect(update).toMatchObject({ added: ['new'], changed: ['l0-0'], removed: ['l1-4'] });
  const library = await readLibrary([root]);
  expect(update.index.space.counts).toEqual(countViews(library));
  expect(update.index.trees).toBe(index.trees);
  const fresh = { ...index, statements: library.statements, space: librarySpace(library) };
  expect(await rank(update.index, question)).toEqual(await rank(fresh, question));
  const { suggestions } = await askPremises(update.index, { text: 'Each quokka.', before: 'l0-1' });
  expect(suggestions.map(({ id }) => id)).toContain('new');
});

it('a changed macro changes the statements that use it', async () => {
  const { root, index } = await project();
  writeFileSync(root, bookOf(parts, String.raw`\newcommand{\Hom}{\mathrm{Mor}}`));
  const update = await refreshIndex(index);
  expect(update.changed).toHaveLength(parts.length);
  expect(update.index.space.counts).toEqual(countViews(await readLibrary([root])));
  writeFileSync(
    root,
    bookOf(parts, String.raw`\newcommand{\Hom}{\mathrm{Mor}}\newcommand{\unused}{x}`),
  );
  expect((await refreshIndex(update.index)).changed).toEqual([]);
});

it('an index finds its library after the two have moved together', async () => {
  const { folder } = await project();
  renameSync(join(folder, 'book'), join(folder, 'moved'));
  expect(readFileSync(join(folder, 'moved/index/index.json'), 'utf8')).not.toContain(folder);
  const index = await readIndex(join(folder, 'moved', 'index'));
  expect(premises.watchedPaths(index)).toEqual([join(folder, 'moved', 'main.tex')]);
  expect(await refreshIndex(index)).toMatchObject({ added: [], changed: [], removed: [] });
});

it('says when the library has outgrown the ranker, and refuses one that has lost its order', async () => {
  const { root, index } = await project();
  expect((await refreshIndex(index)).notice).toBeUndefined();
  await expect(updateIndex(index, { ...index.space, ordered: false })).rejects.toThrow('has none');
  writeFileSync(root, bookOf(bookParts()));
  expect((await refreshIndex(index)).notice).toContain(
    'fitted to 10 statements with premises, and the library now has 54',
  );
});

it('says that a ranker which was fitted without an order does not learn one by an update', async () => {
  const { index } = await project((library) => premises.trainIndex({ ...library, ordered: false }));
  expect((await refreshIndex(index)).notice).toContain('fitted to a library with no order');
});

it('an index of version 1 is updated once its library is named', async () => {
  const index = await readIndex(join(fixture('releases'), '5d8d6a4', 'index'));
  await expect(refreshIndex(index)).rejects.toThrow('update --library');
  const { statements, citations } = index.space;
  const same = await updateIndex(index, { statements, citations });
  const asked = { text: 'Each finite group is cyclic.' };
  expect(await rank(same.index, asked)).toEqual(await rank(index, asked));
  const grown = await updateIndex(index, {
    statements: [...statements, { id: 'new', text: 'A **quokka** is a wombat.' }],
    citations: [...citations, []],
  });
  expect((await askPremises(grown.index, question)).suggestions[0].id).toBe('new');
});

describe('with a sentence encoder', () => {
  const train = (library, folder) => {
    cpSync(fixture('tiny-bert'), join(folder, 'book', 'model'), { recursive: true });
    return premises.trainIndexWithEncoder(
      library,
      { folder: join(folder, 'book', 'model') },
      { threads: 1 },
    );
  };

  it('an update embeds the new texts as training would', async () => {
    const { folder, root, index } = await project(train);
    expect(index.columns.map(({ signal }) => signal)).toContain('meaning');
    writeFileSync(root, bookOf(edited));
    const { vectors } = (await refreshIndex(index)).index.space.embeddings;
    const fresh = await train(await readLibrary([root]), folder);
    expect([...vectors]).toEqual(
      Array.from(fresh.space.embeddings.vectors, (value) => expect.closeTo(value, 5)),
    );
    const { conjecture } = await rank(index, question);
    expect(Math.hypot(...conjecture.embedding)).toBeCloseTo(1, 5);
    expect(() => premises.suggestPremises(index, question.text)).toThrow('await askPremises');
  });

  it('another model in its place is refused, where a new text needs it', async () => {
    const { folder, index } = await project(train);
    cpSync(fixture('tiny-bert-uncased'), join(folder, 'book', 'model'), { recursive: true });
    expect((await askPremises(index, { id: 'l1-1' })).suggestions).toHaveLength(8);
    await expect(askPremises(index, question)).rejects.toThrow(
      'has changed since the index was made',
    );
  });
});
