import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shellWord } from '../src/shell.ts';

test('sh reads each text back as one word', () => {
  const marks = ['', "'", "''", '"', '\\', ' ', '\n', '$HOME', '*', '~', '#', '!', '{a,b}', 'é'];
  const texts = marks.flatMap((first) => marks.map((second) => first + second));
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${texts.map(shellWord).join(' ')}`]);
  expect(String(printed).split('\0').slice(0, -1)).toEqual(texts);
  expect(shellWord('--mem=4G,a/b.c')).toBe('--mem=4G,a/b.c');
});
