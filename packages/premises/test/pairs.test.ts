import { describe, expect, it } from 'vitest';
import {
  drawPairs,
  evaluatePairs,
  evaluateRanking,
  libraryTask,
  rankWith,
  readLibrary,
  readPsProofWiki,
  sampleLibraryPath,
  topicTask,
} from '../src/index.ts';
import { publishedTask } from '../src/library/ps-proofwiki.ts';
import { citationCounts, citationsOf } from '../src/library/task.ts';

const library = await readLibrary([sampleLibraryPath]);
const position = (id) => library.statements.findIndex((statement) => statement.id === id);
const pair = (conjecture, premise, label) => ({ conjecture, premise, label });

describe('published files', () => {
  const rows = (list) => ({ ...list.map(([s1, s2, score]) => ({ s1, s2, score })) });
  const pairs = [
    [0, 1, 1],
    [0, 1, 1],
    [0, 2, 0],
    [0, 1, 0],
  ];
  const task = publishedTask({
    statements: { ...['A', 'B', 'C'] },
    train: rows(pairs),
    dev: rows(pairs),
    test: {},
  });

  it('give one task whatever their numbering and row order', () => {
    const renumbered = rows(pairs.map(([a, b, label]) => [2 - a, 2 - b, label]).reverse());
    const statements = { ...['C', 'B', 'A'] };
    expect(publishedTask({ statements, train: renumbered, dev: renumbered, test: {} })).toEqual(
      task,
    );
  });

  it('lose their repeats in train, and keep them for scoring', () => {
    const shown = (list) =>
      list.map(({ premise, label }) => task.statements[premise].text + label).sort();
    expect(shown(task.train)).toEqual(['B1', 'C0']);
    expect(shown(task.dev)).toEqual(['B0', 'B1', 'B1', 'C0']);
  });

  it('exist for eight settings only', async () => {
    await expect(readPsProofWiki({ negatives: 'random', count: 3 })).rejects.toThrow(
      'Choose 1, 2, 5 or 10',
    );
  });
});

describe('negatives', () => {
  it.each([
    ['random', 1],
    ['random', 7],
    ['similar', 1],
    ['similar', 7],
  ])('%s, %i for each citation', (kind, count) => {
    const pairs = drawPairs(library, kind, count);
    expect(citationsOf(pairs, library.statements.length)).toEqual(library.citations);
    expect(pairs).toHaveLength((count + 1) * library.citations.flat().length);
    expect(pairs.filter(({ conjecture, premise }) => conjecture === premise)).toEqual([]);
    expect(drawPairs(library, kind, count)).toEqual(pairs);
  });

  it.each(['random', 'similar'])('%s ones stop when the library runs out', (kind) => {
    const small = { statements: library.statements.slice(0, 4), citations: [[1], [], [], []] };
    expect(drawPairs(small, kind, 50)).toEqual([pair(0, 1, 1), pair(0, 2, 0), pair(0, 3, 0)]);
  });

  it('similar ones resemble the premise', () => {
    const citations = library.citations.map((_, at) => (at ? [] : [position('de-morgan-union')]));
    const drawn = drawPairs({ ...library, citations }, 'similar', 1);
    expect(drawn).toContainEqual(pair(0, position('de-morgan-intersection'), 0));
  });

  it('pass over the statements that a conjecture already has', () => {
    const small = { statements: library.statements.slice(0, 4), citations: [[1], [], [], []] };
    expect(drawPairs(small, 'similar', 2, 0, [[2]])).toEqual([pair(0, 1, 1), pair(0, 3, 0)]);
  });

  it('random ones favour cited statements, and follow the seed', () => {
    const counts = citationCounts(library.citations);
    const drawn = drawPairs(library, 'random', 2).filter(({ label }) => !label);
    const mean = drawn.reduce((sum, { premise }) => sum + counts[premise], 0) / drawn.length;
    expect(mean).toBeGreaterThan((1.5 * library.citations.flat().length) / counts.length);
    expect(drawPairs(library, 'random', 2, 1)).not.toEqual(drawPairs(library, 'random', 2));
  });
});

it('deals each conjecture of a library to one split, the same in every setting', () => {
  const conjectures = (task) =>
    [task.train, task.dev, task.test].map(
      (pairs) => new Set(pairs.map(({ conjecture }) => conjecture)),
    );
  const splits = conjectures(libraryTask(library, { negatives: 'random', count: 1 }));
  expect(splits.map(({ size }) => size)).toEqual([90, 29, 29]);
  expect(new Set(splits.flatMap((split) => [...split])).size).toBe(148);
  expect(conjectures(libraryTask(library, { negatives: 'similar', count: 2 }))).toEqual(splits);
});

it('trains and tunes on one topic, and tests on another', () => {
  const rows = [pair(0, 2, 1), pair(1, 2, 1), pair(2, 0, 0)];
  const topicOf = ['Topology', 'Set Theory', null];
  const task = topicTask({ train: rows, dev: rows, test: rows }, topicOf, {
    train: 'Topology',
    test: 'Set Theory',
  });
  expect(task).toEqual({ train: [rows[0]], dev: [rows[0]], test: [rows[1]] });
});

describe('evaluation', () => {
  const task = {
    statements: ['$x$', 'words', 'half $x$', 'c', 'd'].map((text) => ({ id: text, text })),
    train: [pair(4, 3, 1)],
    dev: [pair(0, 3, 1), pair(0, 4, 0)],
    test: [pair(1, 3, 1), pair(1, 3, 1), pair(1, 4, 1), pair(2, 3, 1), pair(2, 4, 0)],
  };

  it('takes the threshold from dev and counts every row', () => {
    const result = evaluatePairs(task, { dev: [5, 1], test: [6, 6, 4, 4, 0] });
    expect(result.threshold).toBe(5);
    expect(result.test.recall).toEqual({ value: 0.5, low: 0, high: 2 / 3 });
    expect(result.byMathShare.filter(({ rows }) => rows)).toEqual([
      { from: 0, to: 0.1, rows: 3, accuracy: 2 / 3 },
      { from: 0.5, to: 0.6, rows: 2, accuracy: 0.5 },
    ]);
    expect(() => evaluatePairs(task, { dev: [5, NaN], test: [6, 6, 4, 4, 0] })).toThrow('finite');
  });

  it('scores the premises that training never cites on their own', () => {
    const { all, neverCited } = evaluateRanking(
      task,
      rankWith(task, 'test', () => [4, 9, 0, 5, 3]),
    );
    expect(all.map.value).toBeCloseTo(((1 + 2 / 3) / 2 + 1 / 2) / 2);
    expect(neverCited).toMatchObject({ conjectures: 1, map: { value: 1 / 3 } });
  });
});
