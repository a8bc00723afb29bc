import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { holdOutLatest } from '../src/evaluation/hold-out.ts';
import {
  drawPairs,
  evaluateLibrary,
  leafTask,
  rankPremises,
  readLibrary,
  trainIndex,
} from '../src/index.ts';
import { baselineScores } from '../src/ranker/baselines.ts';
import { columnsFor } from '../src/ranker/columns.ts';
import { evidenceFor } from '../src/ranker/evidence.ts';
import { rankByTerms } from '../src/ranker/ranking.ts';
import { top } from '../src/ranker/top.ts';
import { bookOf, bookParts } from './book.ts';

const root = join(scratchFolder(afterAll), 'book.tex');
writeFileSync(root, bookOf(bookParts()));
const book = await readLibrary([root]);
const size = book.statements.length;
const ids = (positions) => positions.map((at) => book.statements[at].id).sort();

describe('an ordered library', () => {
  const index = trainIndex(book);

  it('ranks only what stands earlier', () => {
    const possible = (question) => top(rankByTerms(index, question).scores, size, -Infinity).length;
    expect([0, 1, 25].map((self) => possible({ self }))).toEqual([0, 1, 25]);
    expect(possible({ text: 'Each ring.', before: 25 })).toBe(25);
    expect(possible({ text: 'Each ring.' })).toBe(size);
  });

  it('learns from where a statement stands', () => {
    const first = (question) => ids(top(rankByTerms(index, question).scores, 2, -Infinity));
    expect(first({ self: 27 })).toEqual(['d2', 'l2-5']);
    expect(first({ text: 'Each curve has a point.' })).toEqual(['d5', 'l5-8']);
    expect(first({ text: 'Each curve has a point.', before: 16 })).toEqual(['d1', 'l1-4']);
  });

  it.each(['random', 'similar'])('has only earlier statements as %s negatives', (kind) => {
    const negatives = drawPairs(book, kind, 3).filter(({ label }) => !label);
    expect(negatives.filter(({ conjecture, premise }) => premise >= conjecture)).toEqual([]);
    expect(negatives.filter(({ conjecture }) => conjecture === 25)).toHaveLength(6);
  });

  it('gets no credit for a premise that stands later', () => {
    const test = [0, 2].map((premise) => ({ conjecture: 1, premise, label: 1 }));
    const { test: ranked } = rankPremises('preceding', { ...book, train: [], dev: [], test });
    expect(ranked[0].ranks).toEqual([1, size - 1]);
  });

  it("is split by NaturalProofs' rule: test has what nothing cites", () => {
    const task = leafTask(book, { negatives: 'random', count: 1 });
    const asked = (pairs) => [...new Set(pairs.map(({ conjecture }) => conjecture))];
    expect(ids(asked(task.test))).toEqual([0, 1, 2, 3, 4, 5].map((section) => `l${section}-8`));
    expect([asked(task.train).length, asked(task.dev).length]).toEqual([45, 3]);
  });
});

describe('an evaluation', () => {
  const held = 15;
  /** The book with other texts, headings and citations from `start` on. */
  const rewritten = (start) => ({
    ...book,
    statements: book.statements.map((statement, at) =>
      at < start
        ? statement
        : { ...statement, text: `A ring ring $\\Hom(x, y)$ of quokkas ${at}.`, section: ['Late'] },
    ),
    citations: book.citations.map((cited, at) => (at < start ? cited : [1, start - 2, start - 1])),
    references: book.references.map((cited, at) => (at < start ? cited : [2, start - 1])),
  });

  /** All that any method is told about a question. */
  function seen(library, self) {
    const { training, questions } = holdOutLatest(library, held);
    const asked = questions.find((question) => question.self === self).ask();
    const { table } = evidenceFor(asked.space, asked.conjecture, columnsFor(training));
    const earlier = [...Array(self).keys()];
    return [
      table(earlier).values,
      baselineScores('bm25', asked),
      baselineScores('preceding', asked),
    ];
  }

  it.each([45, 49, 52, 58])('tells question %i nothing of what comes after it', (self) => {
    expect(seen(rewritten(self + 1), self)).toEqual(seen(book, self));
    expect(seen(rewritten(self - 1), self)).not.toEqual(seen(book, self));
  });

  it('does not tell a question its own premises, or that an earlier statement cites it', () => {
    const citations = book.citations.map((cited, at) =>
      at === 52 ? [3] : at === 40 ? [...cited, 52, 55] : cited,
    );
    expect(seen({ ...book, citations }, 52)).toEqual(seen(book, 52));
  });

  const evaluation = evaluateLibrary(book, { holdOut: held / size });

  it('gives the same ranks, training included, whatever follows', () => {
    const other = evaluateLibrary(rewritten(53), { holdOut: held / size });
    const early = ({ questions }) => questions.slice(0, 7);
    expect(
      early(other)
        .map(({ id }) => id)
        .at(-1),
    ).toBe(book.statements[52].id);
    expect(early(other)).toEqual(early(evaluation));
    expect(other.questions).not.toEqual(evaluation.questions);
  });

  it('scores the preceding statements as can be worked out by hand', () => {
    // The k-th lemma of a section finds its premises first and k-th. The first has only one.
    const places = [5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    const precision = places.map((k) => (k === 1 ? 1 : (1 + 2 / k) / 2));
    const [ranker, bm25, preceding] = evaluation.methods;
    expect(preceding.all.map.value).toBeCloseTo(precision.reduce((a, b) => a + b) / 14, 12);
    expect(preceding.rankerMargin.map.value).toBeCloseTo(
      ranker.all.map.value - preceding.all.map.value,
      12,
    );
    expect(preceding.rankerMargin.map.low).toBeGreaterThan(0);
    expect(bm25.rankerMargin.map.low).toBeGreaterThan(0);
  });

  it('draws its questions from a library with no order, and says when there are too few', () => {
    const drawn = evaluateLibrary({ ...book, ordered: false }, { holdOut: 0.2 });
    expect([drawn.split, ...drawn.methods.map(({ method }) => method)]).toEqual([
      'random',
      'ranker',
      'bm25',
    ]);
    expect(() => evaluateLibrary(book, { holdOut: 0.05 })).toThrow('Hold out a larger share');
  });
});
