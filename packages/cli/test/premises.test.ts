import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';

function premises(cwd, args, input = '') {
  const bin = fileURLToPath(new URL('../bin/mathlens.js', import.meta.url));
  return spawnSync(process.execPath, [bin, 'premises', ...args], { cwd, input, encoding: 'utf8' });
}

it('trains on the built-in library, and prints suggestions as JSON', () => {
  const folder = scratchFolder();
  expect(premises(folder, ['train', '--library', 'sample-library', '--out', 'index']).status).toBe(
    0,
  );
  const args = ['suggest', '--index', 'index', '--top', '2', '--format', 'json', '-'];
  const suggestions = JSON.parse(
    premises(folder, args, 'A group with $|G| = 7$ is abelian.\n').stdout,
  );
  expect(suggestions).toHaveLength(2);
  expect(suggestions).toContainEqual(
    expect.objectContaining({
      id: 'abelian',
      score: expect.any(Number),
      text: expect.stringContaining('$a b = b a$'),
    }),
  );
});

it('names a fault in a library, passes over it on request, and says why it suggests', () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'own.csv'),
    'id,text,premises\nd,A prime has \x1b[2Jtwo divisors,\nt,Each prime is odd or 2,d; x\n',
  );
  const train = ['train', '--library', 'own.csv', '--out', 'index'];
  const refused = premises(folder, train);
  expect(refused.stderr).toMatch(/^mathlens: own\.csv, line 3: "t" lists the premise "x".*\n$/);
  expect(refused.status).toBe(1);
  expect(premises(folder, [...train, '--lenient']).stderr).toMatch(
    /^Passed over: own\.csv, line 3/,
  );
  const { stdout } = premises(folder, ['suggest', '--index', 'index', 'Some prime is even']);
  expect(stdout).toMatch(
    /\[d\] {2}0\.\d{3}\n.*two divisors\n {3}Cited by \[t\] Each prime.*\n {3}Shares: prime/,
  );
  expect(stdout).not.toContain('\x1b');
});

it('reads a library as --as says', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'own.dat'), '{"d": "A prime", "t": "An odd prime"}');
  const args = ['train', '--library', 'own.dat', '--as', 'json', '--out', 'index'];
  expect(premises(folder, args).stderr).toContain('Statements: 2.');
});
