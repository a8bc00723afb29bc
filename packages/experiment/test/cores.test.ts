import { expect, test } from 'vitest';
import { parallelFlag, tasksAtOnce, threadsFor } from '../src/cores.ts';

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

test('a percentage counts cores, and more tasks than cores get one thread each', () => {
  expect(threadsFor('25%', sweep, 16)).toBe(4);
  expect(threadsFor('8', sweep, 2)).toBe(1);
});

test.for([
  ['nx run-many -t report --parallel=8', '8'],
  ['nx run-many --parallel 50% -t report', '50%'],
  ['nx run-many --parallel=false', '1'],
  ['nx run-many --parallel -t report', undefined],
  ['nx run-many -t report', undefined],
])('%s asks for %s', ([command, parallel]) => {
  expect(parallelFlag(command.split(' '))).toBe(parallel);
});
