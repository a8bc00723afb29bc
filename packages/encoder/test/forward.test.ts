import * as tf from '@tensorflow/tfjs';
import { describe, expect, test, vi } from 'vitest';
import { fixture, folderWith } from '../../../test/scratch.ts';
import { parametersOf } from '../src/architectures/lookup.ts';
import { forward, hiddenStates, weightShapes } from '../src/fine-tuning.ts';
import { openCheckpoint } from '../src/index.ts';

// The toy has a final gain, which a pass must apply once, and to the last layer only.
vi.mock('../src/architectures/families.ts', async (table) => ({
  ...(await table()),
  toy: (await import('./toy-family.ts')).toy,
}));

const toyConfig = JSON.stringify({ model_type: 'toy', depth: 3, size: 4, pieces: 20 });
const sources = {
  'tiny-bert': () => ({ folder: fixture('tiny-bert') }),
  'tiny-roberta': () => ({ folder: fixture('tiny-roberta') }),
  'tiny-albert': () => ({ folder: fixture('tiny-albert') }),
  'tiny-distilbert': () => ({ folder: fixture('tiny-distilbert') }),
  'tiny-gpt2': () => ({ folder: fixture('tiny-gpt2') }),
  'tiny-gpt-neox': () => ({ folder: fixture('tiny-gpt-neox') }),
  'tiny-qwen3': () => ({ folder: fixture('tiny-qwen3') }),
  'tiny-modernbert': () => ({ folder: fixture('tiny-modernbert') }),
  'tiny-mpnet': () => ({ folder: fixture('tiny-mpnet') }),
  toy: () => ({ folder: folderWith({ 'config.json': toyConfig }), randomWeights: 0 }),
};

const integers = (values) => tf.tensor(values, undefined, 'int32');
const numbers = (layers) => layers.map((states) => states.arraySync());

/** A whole pass on tfjs's own backend, over three texts in two length buckets. */
async function passOf(name) {
  const checkpoint = await openCheckpoint(sources[name]());
  const { config } = checkpoint;
  const [weights, shapes] = [await checkpoint.weights(), weightShapes(config)];
  const batch = {
    pieces: integers([5, 6, 7, 8, 9, 10, 11, 12]),
    positions: integers([0, 1, 2, 0, 1, 0, 1, 2].map((at) => config.firstPosition + at)),
    segments: [integers([[0, 0, 0, 3, 3]]), integers([[0, 0, 0]])],
  };
  const weight = vi.fn((name) => tf.tensor(weights.get(name), shapes.get(name)));
  return { config, weight, batch };
}

describe.each(Object.keys(sources))('a pass of %s', (name) => {
  test('that stops early gives the same layers, and one in two halves gives them all', async () => {
    const pass = await passOf(name);
    const whole = numbers(forward(pass));
    expect(whole).toHaveLength(pass.config.blocks + 1);
    for (const layer of whole.keys()) {
      const first = forward({ ...pass, to: layer });
      expect(numbers(first)).toEqual(whole.slice(0, layer + 1));
      const second = forward({ ...pass, from: { layer, states: first.at(-1) } });
      expect(numbers(second)).toEqual(whole.slice(layer + 1));
    }
  });

  test('reads just the parameters of the layers that it computes', async () => {
    const pass = await passOf(name);
    let from;
    for (let to = 0; to <= pass.config.blocks; to++) {
      pass.weight.mockClear();
      const [states] = forward({ ...pass, from, to });
      const listed = parametersOf(pass.config, { from: from?.layer, to }).map(({ name }) => name);
      expect(new Set(pass.weight.mock.calls.flat())).toEqual(new Set(listed));
      from = { layer: to, states };
    }
  });

  test('carries an edit of a layer to the later ones, and to no earlier one', async () => {
    const pass = await passOf(name);
    const plain = forward(pass);
    for (const layer of plain.keys()) {
      const edit = (states, at) => (at === layer ? tf.neg(states) : states);
      const edited = numbers(forward({ ...pass, edit }));
      const states = tf.neg(plain[layer]);
      // A resumed pass takes its first states as they are, and does not edit them again.
      const later = forward({ ...pass, from: { layer, states }, edit });
      expect(edited).toEqual(numbers([...plain.slice(0, layer), states, ...later]));
      for (let at = layer; at < plain.length; at++)
        expect(edited[at]).not.toEqual(plain[at].arraySync());
    }
  });
});

test.each([
  [undefined, 3],
  [undefined, -1],
  [undefined, 0.5],
  [2, 1],
  [-1, 1],
])('a pass from layer %s to layer %s is refused', async (layer, to) => {
  const pass = await passOf('tiny-bert');
  const from = layer && { layer, states: tf.zeros([8, 16]) };
  expect(() => forward({ ...pass, from, to })).toThrow('The layers are 0 to 2.');
});

test('hiddenStates is a whole pass, and takes one bucket of segments without a list', async () => {
  const { config, weight, batch } = await passOf('tiny-albert');
  const segments = integers([[0, 0, 0, 3, 3, 5, 5, 5]]);
  expect(numbers(hiddenStates(config, weight, { ...batch, segments }))).toEqual(
    numbers(forward({ config, weight, batch: { ...batch, segments: [segments] } })),
  );
});
