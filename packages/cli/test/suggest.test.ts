import { join } from 'node:path';
import { writeIndex } from '@mathlens/premises/finder';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { groupsIndex, statements } from '../../premises/test/groups.ts';
import { premises } from './in-process.ts';

vi.mock('@tensorflow/tfjs', () => {
  throw new Error('A suggestion without --rerank must not wait for tfjs.');
});

const folder = scratchFolder(afterAll);
await writeIndex(join(folder, 'index'), await groupsIndex(folder));
afterEach(() => vi.restoreAllMocks());

const suggest = (args, input) =>
  premises(['suggest', '--index', join(folder, 'index'), ...args], input);

test.each([[['--for', 'def:subgroup']], [['--before', 'def:subgroup', 'A group has a unit.']]])(
  '%j gets what stands before',
  async (args) => {
    const { stdout } = await suggest([...args, '--format', 'json']);
    expect(JSON.parse(stdout)).toMatchObject([{ id: 'def:group', file: 'groups.tex', line: 1 }]);
  },
);

test('a copy is named first in text, and beside the JSON', async () => {
  const text = statements['cor:prime'].slice(0, -1);
  expect((await suggest([text])).stdout).toMatch(/^This is already stated as cor:prime.*\n\n1\. /);
  const { stdout, stderr } = await suggest([text, '--format', 'json']);
  expect([JSON.parse(stdout).length, stderr]).toEqual([5, expect.stringContaining('cor:prime')]);
});

test('each query gets a line, and one that fails fails the command', async () => {
  const { stdout, failure } = await suggest(
    ['--queries', '-'],
    '{"id": "no"}\n{"id": "lem:hom"}\n',
  );
  expect(stdout.trim().split('\n').map(JSON.parse).map(Object.keys)).toEqual([
    ['id', 'suggestions', 'error'],
    ['id', 'suggestions'],
  ]);
  expect(failure).toContain('1 of 2 queries');
});

test('several conjectures on standard input are not merged in silence', async () => {
  const { stderr } = await suggest(['-'], 'A group is a set.\nA subgroup is a group.\n');
  expect(stderr).toMatch(/2 lines .* one conjecture.*--queries/);
  expect((await suggest(['-'], '{"id": "lem:hom"}\n')).failure).toContain('--queries -');
});

test.each([
  [[], 'needs the text'],
  [['--for', 'lem:hom', 'A group'], 'Give only one'],
  [['--for', 'lem:hom', '--before', 'cor:prime'], 'does not go with --for'],
])('%j is refused', async (args, message) => {
  expect((await suggest(args)).failure).toContain(message);
});
