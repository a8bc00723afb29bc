import { seededRandom, shuffled } from '@mathlens/core/random';
import { describe, expect, it } from 'vitest';
import {
  libraryTask,
  methods,
  rankPremises,
  readLibrary,
  sampleLibraryPath,
  scorePairs,
} from '../src/index.ts';
import { scoreSettings } from '../src/evaluation/methods.ts';
import { columnsFor } from '../src/ranker/columns.ts';
import { evidenceFor } from '../src/ranker/evidence.ts';
import { knownConjecture } from '../src/ranker/conjecture.ts';
import { librarySpace } from '../src/ranker/space.ts';
import { conjecturesOf } from '../src/library/task.ts';

const library = await readLibrary([sampleLibraryPath]);
const task = libraryTask(library, { negatives: 'random', count: 2 });
const flipped = (pairs) => pairs.map((pair) => ({ ...pair, label: 1 - pair.label }));

/** Every rank, by conjecture and premise. */
function ranks(method, changed) {
  const { dev, test } = rankPremises(method, changed);
  return Object.fromEntries(
    [...dev, ...test].flatMap(({ conjecture, premises, ranks }) =>
      premises.map((premise, i) => [`${conjecture} ${premise}`, ranks[i]]),
    ),
  );
}

describe.each(methods)('%s', (method) => {
  const scores = scorePairs(method, task);

  it('scores pairs the same whatever dev and test cite', () => {
    expect(
      scorePairs(method, { ...task, dev: flipped(task.dev), test: flipped(task.test) }),
    ).toEqual(scores);
  });

  it('ranks the same whatever else dev and test cite', () => {
    const allTrue = (pairs) => pairs.map((pair) => ({ ...pair, label: 1 }));
    const changed = { ...task, dev: allTrue(task.dev), test: allTrue(task.test) };
    expect(ranks(method, changed)).toMatchObject(ranks(method, task));
  });

  it('sees neither the order nor the repetition of rows, nor the other rows asked', () => {
    const random = seededRandom('order');
    const train = shuffled([...task.train, ...task.train.filter(({ label }) => label)], random);
    const rows = shuffled([...task.test.keys(), 0, 0, 1], random).slice(40);
    const changed = { ...task, train, dev: [], test: rows.map((row) => task.test[row]) };
    expect(scorePairs(method, changed).test).toEqual(rows.map((row) => scores.test[row]));
  });
});

it.each(['citation-count', 'neighbours', 'ranker'])('%s would show a leak', (method) => {
  const leaky = { ...task, train: [...task.train, ...task.dev] };
  expect(scorePairs(method, leaky).test).not.toEqual(scorePairs(method, task).test);
  expect(ranks(method, leaky)).not.toEqual(ranks(method, task));
});

it('a training conjecture has the features that it would have with no citation to or from it', () => {
  const everyone = [...library.statements.keys()];
  const features = (citations, self) => {
    const space = librarySpace({ ...library, citations });
    return Buffer.from(
      evidenceFor(space, knownConjecture(space, self), columnsFor(space)).table(everyone).values
        .buffer,
    );
  };
  for (const self of conjecturesOf(library.citations)) {
    const erased = library.citations.map((premises, at) =>
      at === self ? [] : premises.filter((premise) => premise !== self),
    );
    expect(features(library.citations, self).equals(features(erased, self))).toBe(true);
  }
});

it("the ranker's added negatives follow the train citations alone", () => {
  const drawn = libraryTask(library, { negatives: 'similar', count: 1 });
  const published = { ...drawn, negatives: 'similar', trainNegatives: 'published' };
  const scores = scorePairs('ranker', published);
  expect(scores).not.toEqual(scorePairs('ranker', drawn));
  expect(
    scorePairs('ranker', { ...published, dev: flipped(drawn.dev), test: flipped(drawn.test) }),
  ).toEqual(scores);
});

it('settings scored together get the scores that they get alone', () => {
  const other = libraryTask(library, { negatives: 'similar', count: 1 });
  expect(scoreSettings('ranker', [task, other])).toEqual([
    scorePairs('ranker', task),
    scorePairs('ranker', other),
  ]);
  expect(() => scoreSettings('ranker', [task, { ...other, train: other.dev }])).toThrow(
    'must share',
  );
});
