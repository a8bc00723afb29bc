import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'mathlens-formulas-'));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, 'notes.md'), 'Both $a +\n b$ and \\(c^2\\), but not $d.\n');
writeFileSync(join(folder, 'marks.csv'), 'name,mark\nA,1\n');

function formulas(args, input = '') {
  const bin = fileURLToPath(new URL('../bin/mathlens.js', import.meta.url));
  const options = { cwd: folder, input, encoding: 'utf8' };
  return spawnSync(process.execPath, [bin, 'formulas', ...args], options);
}

it('prints each formula once, and says on stderr what it left', () => {
  const { status, stdout, stderr } = formulas(['.', '-'], '$c^2$\nx=1\n');
  expect(stdout).toBe('a + b\nc^2\nx=1\n');
  expect(stderr).toMatch(
    /^Skipped: marks\.csv has no column of formulas.*\n.*never closed: 1\.\n$/,
  );
  expect(status).toBe(0);
});

it('reads standard input as --as says', () => {
  expect(formulas(['-', '--as', 'md'], 'So $a$\n`$b$`\nc\n').stdout).toBe('a\n');
});

it.each([
  [['notes.md', 'none.tex'], /^mathlens: none\.tex does not exist\.\n$/],
  [['marks.csv'], /^mathlens: marks\.csv has no column of formulas\..*\n$/],
  [['-'], /^mathlens: No formulas were found in standard input\..*\n$/],
])('refuses %j with one message', (args, message) => {
  expect(formulas(args)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
