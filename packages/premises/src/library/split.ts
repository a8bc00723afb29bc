import { InputError } from '@mathlens/core/errors';
import { seededRandom, shuffled } from '@mathlens/core/random';
import type { PairSetting } from '../names.ts';
import { drawPairs } from './negatives.ts';
import { conjecturesOf, type Library, type PairTask } from './task.ts';

/** Train negatives follow the train citations alone. */
function splitTask(
  library: Library,
  [dev, test]: Set<number>[],
  { negatives, count }: PairSetting,
  seed: number,
): PairTask {
  const { statements, ordered, references, macros } = library;
  const citations = library.citations.map((cited, at) =>
    dev!.has(at) || test!.has(at) ? [] : cited,
  );
  const all = drawPairs(library, negatives, count, seed);
  return {
    ...{ statements, ordered, references, macros },
    train: drawPairs({ ...library, citations }, negatives, count, seed),
    dev: all.filter(({ conjecture }) => dev!.has(conjecture)),
    test: all.filter(({ conjecture }) => test!.has(conjecture)),
    trainNegatives: 'drawn',
  };
}

/**
 * A library as a task in the manner of PS-ProofWiki: its conjectures are dealt 60:20:20 to train,
 * dev and test, in one way for every setting.
 */
export function libraryTask(library: Library, setting: PairSetting, seed = 0): PairTask {
  const conjectures = conjecturesOf(library.citations);
  if (conjectures.length < 5) {
    throw new InputError(
      `An evaluation needs at least 5 statements with premises, and the library has ${conjectures.length}. List more premises.`,
    );
  }
  const dealt = shuffled(conjectures, seededRandom('split', seed));
  const fifth = Math.floor(dealt.length / 5);
  const held = [dealt.slice(0, fifth), dealt.slice(fifth, 2 * fifth)];
  return splitTask(
    library,
    held.map((some) => new Set(some)),
    setting,
    seed,
  );
}

/** The positions of the statements that have premises, and that no statement or proof refers to. */
export function leavesOf({ citations, references = [] }: Library): number[] {
  const cited = new Set([...citations, ...references].flat());
  return conjecturesOf(citations).filter((position) => !cited.has(position));
}

/** A library as a task in the manner of NaturalProofs: its leaves are test, and dev is a twentieth of the rest. */
export function leafTask(library: Library, setting: PairSetting, seed: number = 0): PairTask {
  const test = new Set(leavesOf(library));
  const others = conjecturesOf(library.citations).filter((position) => !test.has(position));
  if (test.size === 0 || others.length < 2) {
    throw new InputError(
      `NaturalProofs' split needs statements with premises that nothing cites, and two that something does. The library has ${test.size} and ${others.length}. Leave out the preset.`,
    );
  }
  const dev = shuffled(others, seededRandom('split', seed)).slice(0, Math.ceil(others.length / 20));
  return splitTask(library, [new Set(dev), test], setting, seed);
}
