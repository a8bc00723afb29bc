import { expect, test } from 'vitest';
import { tasksAtOnce, threadsFor } from '../src/cores.ts';

const sweep = [
  'sample',
  'parse',
  'embed-m',
  ...Array.from({ length: 13 }, (_, at) => `probe-m-layer-${at}`),
];

test.for([
  [2, 8, 2, 1],
  [2, 4, 1, 2],
  [8, 16, 4, 2],
  [64, 256, 16, 4],
  [64, 16, 4, 16],
])('%i cores and %i GB run %i tasks of %i threads', ([cores, gigabytes, tasks, threads]) => {
  expect(tasksAtOnce({ cores, bytes: gigabytes * 2 ** 30 })).toBe(tasks);
  expect(threadsFor(String(tasks), sweep, cores)).toBe(threads);
});

test('a task that trains alone gets all the cores', () => {
  expect(threadsFor('2', ['pairs-library', 'tokenize', 'train-star-random-1'], 2)).toBe(2);
});

test('an encoder shares the cores with the other long encoders, and not with the probes', () => {
  const controlled = [...sweep, 'embed-m_renamed', 'embed-m_untrained'];
  expect(threadsFor('16', sweep, 16, 'embed')).toBe(16);
  expect(threadsFor('16', controlled, 16, 'embed')).toBe(8);
  expect(threadsFor('2', controlled, 2, 'embed')).toBe(1);
});

test('a percentage counts cores, and more tasks than cores get one thread each', () => {
  expect(threadsFor('25%', sweep, 16)).toBe(4);
  expect(threadsFor('8', sweep, 2)).toBe(1);
});
