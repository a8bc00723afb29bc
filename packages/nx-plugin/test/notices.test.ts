import { expect, test } from 'vitest';
import { projectsNamed } from '../src/notices.ts';

test.each([
  ['run-many -t report -p b', ['b']],
  ['run-many -t report --projects=a,b-c', ['a', 'b-c']],
  ['run-many -t report -p b*', ['b', 'b-c']],
  ['run-many -t test,lint,typecheck', []],
  ['run a:report', ['a']],
  ['run-many -t report', ['a', 'b', 'b-c']],
  ['run-many -t report --exclude b*', ['a']],
])('"nx %s" names %j', (line, projects) => {
  expect(projectsNamed(line.split(' '), ['a', 'b', 'b-c'])).toEqual(projects);
});
