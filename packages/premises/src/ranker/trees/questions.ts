// Which statements the trees are fitted to, and how each is asked.
import { conjecturesOf } from '../../library/task.ts';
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

/** At most `count` of the conjectures, evenly spaced. The others' citations still feed the signals. */
export function sampleConjectures(conjectures: number[], count: number): number[] {
  if (conjectures.length <= count) return conjectures;
  const spacing = conjectures.length / count;
  return Array.from({ length: count }, (_, at) => conjectures[Math.floor((at + 0.5) * spacing)]!);
}

/**
 * An author adds statements at the end of a text and in its middle, so those of an ordered library
 * are asked with and without what follows them.
 */
export function trainingQuestions(space: Space): {
  questions: TrainingQuestion[];
  sampled: boolean;
} {
  const answerable = conjecturesOf(space.citations).filter(
    (self) => !space.ordered || space.citations[self]![0]! < self,
  );
  const isSmall =
    answerable.length <= unsampled.conjectures && space.statements.length <= unsampled.statements;
  const count = isSmall ? answerable.length : mostConjectures;
  const conjectures = sampleConjectures(answerable, count);
  const questions = conjectures.flatMap((self, count) => {
    if (!space.ordered) return [{ self, atEnd: false }];
    if (conjectures.length >= fewConjectures) return [{ self, atEnd: count % 2 === 0 }];
    return [false, true].map((atEnd) => ({ self, atEnd }));
  });
  return {
    questions: questions.map((question, at) => ({
      ...question,
      untitled: at % untitledStride === 0,
    })),
    sampled: conjectures.length < answerable.length,
  };
}

export function askedInTraining(space: Space, { self, atEnd, untitled }: TrainingQuestion): Asked {
  const asked = atEnd
    ? asWritten(space, self)
    : { space, conjecture: knownConjecture(space, self) };
  if (untitled) asked.conjecture.title = undefined;
  return asked;
}
