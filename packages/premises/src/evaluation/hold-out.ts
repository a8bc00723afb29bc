// Divides a library into what a method is trained on and the questions that it is then asked.
import { seededRandom, shuffled } from '@mathlens/core/random';
import { conjecturesOf, type Library } from '../library/task.ts';
import { asWritten, knownConjecture, type Asked } from '../ranker/conjecture.ts';
import { countViews } from '../ranker/terms/count-views.ts';
import { librarySpace, spaceBefore, spaceOf, type Space } from '../ranker/space.ts';

export interface HoldOut {
  training: Space;
  /** The held-out statements that have a premise to find, in the library's order. */
  questions: { self: number; premises: readonly number[]; ask(): Asked }[];
  /** How many premises of held-out statements stand after them, and so are not sought. */
  laterPremises: number;
}

/** The terms' weights are worked out again whenever the library has grown by this share. */
const reweighingGrowth = 0.02;

/** The last `count` statements, each asked for as it was written, with nothing of what came after it. */
export function holdOutLatest(library: Library, count: number, threads?: number): HoldOut {
  const cut = library.statements.length - count;
  const counts = countViews(library, threads);
  const stride = Math.ceil(reweighingGrowth * cut);
  let latest = { known: cut, space: spaceOf(library, counts, cut) };
  function spaceAt(self: number): Space {
    const known = self - ((self - cut) % stride);
    if (known !== latest.known) latest = { known, space: spaceOf(library, counts, known) };
    return latest.space;
  }
  const questions = library.citations
    .map((cited, self) => ({
      self,
      premises: cited.filter((premise) => premise < self),
      ask: () => asWritten(spaceAt(self), self),
    }))
    .filter(({ self, premises }) => self >= cut && premises.length > 0);
  const later = library.citations.flatMap((cited, self) =>
    self >= cut ? cited.filter((premise) => premise > self) : [],
  );
  return { training: spaceBefore(latest.space, cut), questions, laterPremises: later.length };
}

/** Without an order there is no latest, so `count` statements are drawn, and their premises hidden. */
export function holdOutDrawn(library: Library, count: number, threads?: number): HoldOut {
  const drawn = shuffled([...library.statements.keys()], seededRandom('hold out'));
  const hidden = new Set(drawn.slice(0, count));
  const citations = library.citations.map((cited, at) => (hidden.has(at) ? [] : cited));
  const space = librarySpace({ ...library, citations }, threads);
  const questions = conjecturesOf(library.citations)
    .filter((self) => hidden.has(self))
    .map((self) => ({
      self,
      premises: library.citations[self]!,
      ask: () => ({ space, conjecture: knownConjecture(space, self) }),
    }));
  return { training: space, questions, laterPremises: 0 };
}
