// Which statements the trees are fitted to, and how each is asked.
import { conjecturesOf, type Citations } from '../../library/task.ts';
import { asWritten, knownConjecture, type Asked } from '../conjecture.ts';
import type { Space } from '../space.ts';

export interface TrainingQuestion {
  self: number;
  /** Asked as it was written, with nothing after it. */
  atEnd: boolean;
  /** Asked without the signal of its title, which a new statement lacks. */
  untitled: boolean;
}

/** With fewer conjectures than this, an ordered library shows each of them in both ways. */
const fewConjectures = 3000;
const untitledStride = 5;

/** A question costs time in proportion to the library, so only a bound on them keeps training linear. */
const mostConjectures = 4500;
/** A library within both of these sizes is not sampled: it would lose MAP to save a few seconds. */
const unsampled = { conjectures: 6000, statements: 15_000 };

/**
 * About `count` of the conjectures, spread evenly over the library. One with more premises teaches
 * more in the same time, and is likelier to be taken. The others' citations still feed the signals.
 */
export function sampleConjectures(
  citations: Citations,
  conjectures: number[],
  count: number,
): number[] {
  if (conjectures.length <= count) return conjectures;
  const weightOf = (self: number): number => Math.min(citations[self]!.length, 6) ** 0.7;
  const total = conjectures.reduce((sum, self) => sum + weightOf(self), 0);
  let credit = 0.5;
  return conjectures.filter((self) => {
    credit += (count * weightOf(self)) / total;
    if (credit < 1) return false;
    credit--;
    return true;
  });
}

/**
 * An author adds statements at the end of a text and in its middle, so those of an ordered library
 * are asked with and without what follows them.
 */
export function trainingQuestions(space: Space): TrainingQuestion[] {
  const answerable = conjecturesOf(space.citations).filter(
    (self) => !space.ordered || space.citations[self]![0]! < self,
  );
  const isSmall =
    answerable.length <= unsampled.conjectures && space.statements.length <= unsampled.statements;
  const count = isSmall ? answerable.length : mostConjectures;
  const conjectures = sampleConjectures(space.citations, answerable, count);
  const questions = conjectures.flatMap((self, count) => {
    if (!space.ordered) return [{ self, atEnd: false }];
    if (conjectures.length >= fewConjectures) return [{ self, atEnd: count % 2 === 0 }];
    return [false, true].map((atEnd) => ({ self, atEnd }));
  });
  return questions.map((question, at) => ({ ...question, untitled: at % untitledStride === 0 }));
}

export function askedInTraining(space: Space, { self, atEnd, untitled }: TrainingQuestion): Asked {
  const asked = atEnd
    ? asWritten(space, self)
    : { space, conjecture: knownConjecture(space, self) };
  if (untitled) asked.conjecture.title = undefined;
  return asked;
}
