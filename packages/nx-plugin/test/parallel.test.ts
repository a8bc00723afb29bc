import { expect, test } from 'vitest';
import { parallelFlag } from '../src/parallel.ts';

test.for([
  ['nx run-many -t report --parallel=8', '8'],
  ['nx run-many --parallel 50% -t report', '50%'],
  ['nx run-many --parallel=false', '1'],
  ['nx run-many --parallel -t report', undefined],
  ['nx run-many -t report', undefined],
])('%s asks for %s', ([command, parallel]) => {
  expect(parallelFlag(command.split(' '))).toBe(parallel);
});
