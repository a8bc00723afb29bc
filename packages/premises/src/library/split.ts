import { InputError } from '@mathlens/core/errors';
import { seededRandom, shuffled } from '@mathlens/core/random';
import type { PairSetting } from '../names.ts';
import { drawPairs } from './negatives.ts';
import { conjecturesOf, type Library, type PairTask } from './task.ts';

/**
 * A library as a task in the manner of PS-ProofWiki: its conjectures are dealt 60:20:20 to train,
 * dev and test, in one way for every setting. Train negatives follow the train citations alone.
 */
export function libraryTask(library: Library, setting: PairSetting, seed = 0): PairTask {
  const { statements } = library;
  const conjectures = conjecturesOf(library.citations);
  if (conjectures.length < 5) {
    throw new InputError(
      `An evaluation needs at least 5 statements with premises, and the library has ${conjectures.length}. List more premises.`,
    );
  }
  const dealt = shuffled(conjectures, seededRandom('split', seed));
  const fifth = Math.floor(dealt.length / 5);
  const [dev, test] = [new Set(dealt.slice(0, fifth)), new Set(dealt.slice(fifth, 2 * fifth))];
  const citations = library.citations.map((cited, at) =>
    dev.has(at) || test.has(at) ? [] : cited,
  );
  const all = drawPairs(library, setting.negatives, setting.count, seed);
  return {
    statements,
    train: drawPairs({ statements, citations }, setting.negatives, setting.count, seed),
    dev: all.filter(({ conjecture }) => dev.has(conjecture)),
    test: all.filter(({ conjecture }) => test.has(conjecture)),
    trainNegatives: 'drawn',
  };
}
