import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { adamScalars, adamStep } from '../src/adam.ts';
import { adamStep as releasedStep, compile } from '../src/index.ts';
import { compileTraining, startingState } from '../src/training.ts';

const [start, rate, steps] = [[1, -2], 0.1, 3];
const close = (values) => values.map((value) => expect.closeTo(value, 5));

/** Adam on the loss w², as Kingma and Ba write it. */
const expected = start.map((weight) => {
  let [m, v] = [0, 0];
  for (let step = 1; step <= steps; step++) {
    m = 0.9 * m + 0.1 * 2 * weight;
    v = 0.999 * v + 0.001 * (2 * weight) ** 2;
    weight -= (rate * m) / (1 - 0.9 ** step) / (Math.sqrt(v / (1 - 0.999 ** step)) + 1e-8);
  }
  return weight;
});

test.each([
  ['secondMoment', adamStep],
  ['energy', releasedStep],
])('Adam steps with its second moment named %s', async (name, step) => {
  const pair = { shape: [2] };
  const program = await compile({
    inputs: { weights: pair, momentum: pair, [name]: pair, scalars: pair },
    compute: ({ scalars, ...state }) => step(state, tf.mul(state.weights, 2), scalars),
  });
  const zeros = new Float32Array(2);
  let state = { weights: Float32Array.from(start), momentum: zeros, [name]: zeros };
  for (let at = 1; at <= steps; at++)
    state = await program.run({ ...state, scalars: adamScalars(rate, at) });
  await program.release();
  expect(Object.keys(state).sort()).toEqual([name, 'momentum', 'weights'].sort());
  expect([...state.weights]).toEqual(close(expected));
});

test('a training state has the keys that checkpoints store', async () => {
  const loss = { shapes: { w: [2] }, inputs: {}, compute: ({ w }) => tf.sum(tf.square(w)) };
  const trainer = await compileTraining(loss);
  let state = startingState({ w: Float32Array.from(start) });
  for (let step = 1; step <= steps; step++) {
    expect(Object.keys(state).sort()).toEqual(['energy/w', 'momentum/w', 'weights/w']);
    ({ state } = await trainer.step(state, {}, { step, learningRate: rate, weightDecay: 0 }));
  }
  await trainer.release();
  expect([...state['weights/w']]).toEqual(close(expected));
});
