import { seededRandom } from '@mathlens/core/random';
import { tokenizeStatement } from '../src/index.ts';
import { siameseSizes } from '../src/neural/index.ts';

// A statement's premises are those of its kind. Half of the kinds differ only in a word, and half in a symbol.
const kinds = ['ring $x$', 'field $x$', 'set $y$', 'set $z$'];
const random = seededRandom('planted');
const filler = () => ['let', 'be', 'a', 'the'][Math.floor(4 * random())];
const statements = Array.from({ length: 120 }, (_, at) => ({
  id: `${at}`,
  text: `${filler()} ${kinds[at % 4]} ${filler()}`,
}));
export const tokens = statements.map(({ text }) => tokenizeStatement(text));
const pairsOf = (from, to) =>
  Array.from({ length: to - from }, (_, i) => from + i).flatMap((conjecture) =>
    [1, 2, 3].flatMap((step) => [
      { conjecture, premise: (conjecture % 4) + 4 * step, label: 1 },
      { conjecture, premise: ((conjecture + step) % 4) + 4 * step, label: 0 },
    ]),
  );
export const task = {
  statements,
  train: pairsOf(16, 80),
  dev: pairsOf(80, 100),
  test: pairsOf(100, 120),
};
export const settings = {
  ...siameseSizes.compact,
  width: 16,
  hidden: 8,
  epochs: 8,
  batchSize: 16,
  learningRate: 0.02,
};
