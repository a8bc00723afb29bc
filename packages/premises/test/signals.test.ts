// Adds a signal as a contributor would, and holds stored indices to their answers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { conjectures } from '../../../test/release/inputs.ts';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import * as premises from '../src/index.ts';
import { columnsFor, signalNames, signals } from '../src/ranker/columns.ts';
import { evidenceFor } from '../src/ranker/evidence.ts';
import { defineSignal, mean, oncePerQuery, queryOf, relative } from '../src/ranker/signal.ts';
import { knownConjecture } from '../src/ranker/conjecture.ts';
import { librarySpace } from '../src/ranker/space.ts';

const tablePath = '../src/ranker/signals/table.ts';
const version1 = join(fixture('releases'), '5d8d6a4', 'index');
const sample = await premises.readLibrary([premises.sampleLibraryPath]);
// Half of the library gives enough trees, in less time.
const size = sample.statements.length >> 1;
const library = {
  statements: sample.statements.slice(0, size),
  citations: sample.citations.slice(0, size).map((cited) => cited.filter((at) => at < size)),
};
// With all that any signal needs.
const space = librarySpace({
  ...library,
  ordered: true,
  references: library.citations.map((cited) => cited.slice(0, 1)),
  embeddings: {
    width: 2,
    vectors: Float32Array.from(library.statements.flatMap((_, at) => [Math.cos(at), Math.sin(at)])),
  },
});
const answers = ({ suggestPremises }, index) =>
  [...conjectures, library.statements.at(-1).text].map((text) => suggestPremises(index, text, 999));
const storedIn = (folder) => JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));

/** Earlier statements come first, by so much that any use of it shows. */
const age = defineSignal({
  columns: { earliness: 9 },
  prepare: ({ space: { statements } }) => ({
    earliness: relative(Float32Array.from(statements, (_, at) => statements.length - at)),
  }),
});

/** The package, loaded afresh with another table of signals. */
async function withTable(table) {
  vi.resetModules();
  vi.doMock(tablePath, () => table);
  return {
    ...(await import('../src/index.ts')),
    ...(await import('../src/evaluation/ablation.ts')),
    ...(await import('../src/ranker/columns.ts')),
    ...(await import('../src/ranker/evidence.ts')),
  };
}
afterEach(() => vi.doUnmock(tablePath));

const eachReversed = (object, change) =>
  Object.fromEntries(
    Object.entries(object)
      .reverse()
      .map(([name, value]) => [name, change(value)]),
  );
const tables = {
  'a signal is added': { age, ...signals },
  'signals and columns are reordered and reweighted': eachReversed(signals, (signal) => ({
    ...signal,
    columns: eachReversed(signal.columns, (weight) => weight + 0.5),
  })),
};

it.each(signalNames)('%s computes the columns that it names, and no others', (name) => {
  const { columns, prepare } = signals[name];
  const prepared = prepare({
    ...queryOf(space, knownConjecture(space, 40)),
    blend: new Float32Array(size),
  });
  expect(Object.keys(prepared).sort()).toEqual(Object.keys(columns).sort());
});

it('shared work is done once for each conjecture, and a signal runs only if it is asked for', async () => {
  const work = vi.fn(() => 1);
  const shared = oncePerQuery(work);
  const sharing = { columns: { a: 0, b: 0 }, prepare: (query) => ({ a: shared(query), b: 0 }) };
  const idle = { columns: { a: 0 }, prepare: vi.fn() };
  const changed = await withTable({ ...signals, one: sharing, other: sharing, idle });
  const columns = changed.allColumns.filter(({ signal }) => signal !== 'idle');
  for (const self of [40, 41]) changed.evidenceFor(space, knownConjecture(space, self), columns);
  expect(work).toHaveBeenCalledTimes(2);
  expect(idle.prepare).not.toHaveBeenCalled();
});

it('the blend is the weighted sum of columns of every kind', async () => {
  const [sums, counts] = [Float32Array.of(6, 3, 0), Float32Array.of(2, 3, 0)];
  const kinds = defineSignal({
    columns: { plain: 1, relative: 2, mean: 10, constant: 100 },
    prepare: () => ({
      plain: sums,
      relative: relative(sums, 2),
      mean: mean(sums, counts),
      constant: 7,
    }),
  });
  const changed = await withTable({ ...signals, kinds });
  const three = librarySpace({
    statements: library.statements.slice(0, 3),
    citations: [[], [], []],
  });
  const columns = changed.allColumns.filter(({ signal }) => signal === 'kinds');
  const { blend, table } = changed.evidenceFor(three, knownConjecture(three, 1), columns);
  expect([...blend]).toEqual([737.5, -Infinity, 690]);
  expect([...table([2, 0]).values]).toEqual([0, 0, -1, 7, 690, 6, 0.75, 3, 7, 737.5]);
});

it('an index of version 1 is written again as version 3, with names in its trees', async () => {
  const [index, folder] = [await premises.readIndex(version1), scratchFolder()];
  await premises.writeIndex(folder, index);
  expect([version1, folder].map((one) => storedIn(one).version)).toEqual([1, 3]);
  const { columns, trees } = storedIn(folder).content;
  const allowed = [...columns.map(({ name }) => name), 'blend', null];
  expect(allowed).toEqual(expect.arrayContaining(trees.flatMap(({ column }) => column)));
  const again = await premises.readIndex(folder);
  expect(again.trees).toEqual(JSON.parse(storedIn(version1).content).trees);
  expect(answers(premises, again)).toEqual(answers(premises, index));
});

describe.each(Object.keys(tables))('after %s', (change) => {
  it('indices of both versions answer as before, and a new one differently', async () => {
    const [trained, latest] = [premises.trainIndex(library), scratchFolder()];
    await premises.writeIndex(latest, trained);
    const old = await premises.readIndex(version1);
    const changed = await withTable(tables[change]);
    expect(answers(changed, await changed.readIndex(version1))).toEqual(answers(premises, old));
    const before = answers(premises, trained);
    expect(answers(changed, await changed.readIndex(latest))).toEqual(before);
    expect(answers(changed, changed.trainIndex(library))).not.toEqual(before);
  });
});

it('an added signal is trained on, stored and ablated, and refused where it is missing', async () => {
  const [changed, folder] = [await withTable({ ...signals, age }), scratchFolder()];
  const index = changed.trainIndex(library);
  await changed.writeIndex(folder, index);
  const { trees } = storedIn(folder).content;
  expect(trees.flatMap(({ column }) => column)).toContain('age.earliness');
  expect(answers(changed, await changed.readIndex(folder))).toEqual(answers(changed, index));
  await expect(premises.readIndex(folder)).rejects.toThrow(
    `${join(folder, 'index.json')} ranks by the column "age.earliness", which this release does not compute. Upgrade`,
  );

  expect(changed.signalNames.toSorted()).toEqual([...signalNames, 'age'].sort());
  const task = premises.libraryTask(library, { negatives: 'random', count: 1 });
  const [alone, none] = changed.ablateRanker(task, [['age'], []]);
  expect(alone).not.toEqual(none);
});

it.each([0, 1.5, 4, 'two'])('an index of version %s is refused', async (version) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'index.json'), JSON.stringify({ ...storedIn(version1), version }));
  await expect(premises.readIndex(folder)).rejects.toThrow('this release reads versions 1 to 3');
});

it('no column holds a value that is not a number', () => {
  expect(new Set(columnsFor(space).map(({ signal }) => signal)).size).toBe(signalNames.length);
  const everyone = [...library.statements.keys()];
  for (const self of everyone) {
    const { table } = evidenceFor(space, knownConjecture(space, self), columnsFor(space));
    expect(table(everyone).values.every(Number.isFinite)).toBe(true);
  }
});
