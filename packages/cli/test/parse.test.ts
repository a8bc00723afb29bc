import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { run } from '../src/index.ts';

const folder = mkdtempSync(join(tmpdir(), 'mathlens-parse-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function parse(...args) {
  const result = { stdout: '', stderr: '', status: 0 };
  const listeners = process.stdout.listeners('error');
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((result.stdout += text)));
  vi.spyOn(console, 'error').mockImplementation((text) => (result.stderr += `${text}\n`));
  try {
    result.status = await run(['parse', ...args]);
  } finally {
    vi.restoreAllMocks();
    for (const listener of process.stdout.listeners('error')) {
      if (!listeners.includes(listener)) process.stdout.off('error', listener);
    }
  }
  return result;
}

const records = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('draws a formula that starts with a minus sign', async () => {
  expect(await parse('-h+1')).toEqual({
    stdout: '+\n├─ -\n│  └─ h\n└─ 1\n',
    stderr: '',
    status: 0,
  });
});

test('prints JSON with a head for each token', async () => {
  expect(records((await parse('-x', '--format', 'json')).stdout)).toEqual([
    {
      latex: '-x',
      tokens: [
        { text: '-', start: 0, end: 1, kind: 'operator', head: 0 },
        { text: 'x', start: 1, end: 2, kind: 'letter', head: 1 },
      ],
    },
  ]);
});

test('goes on past failures in a file saved on Windows', async () => {
  const path = file(
    'windows.txt',
    Buffer.from('\ufeff$a≤b$\r\n\r\n% note\r\nx(\r\n\\foo\r\n', 'utf16le'),
  );
  const { stdout, stderr, status } = await parse('--file', path, '--format', 'json');
  expect(records(stdout)).toMatchObject([
    { latex: 'a≤b' },
    { latex: 'x(', error: '( is never closed; add ) (character 2)', position: 1 },
    { latex: '\\foo' },
  ]);
  expect(stderr).toMatch(/\\foo \(1\).*\n1 of 3 formulas did not parse/);
  expect(status).toBe(0);
  expect((await parse('--file', path)).stderr).toContain('windows.txt, line 4: ( is never closed');
});

test.each([
  ['conllu', /^# sent_id = 1\n# text = a\n1\ta\t.*\n\n# sent_id = 2\n# text = b\n1\tb\t.*\n\n$/],
  ['mathml', /^<math .*<ci>a<\/ci><\/math>\n<math .*<ci>b<\/ci><\/math>\n$/],
  ['svg', /^<svg .*\n.*\n<g>.*>a<.*\n<g>.*>b<.*\n<\/svg>\n$/],
])('prints a file as %s', async (format, expected) => {
  expect((await parse('--file', file('two.txt', 'a\nb'), '--format', format)).stdout).toMatch(
    expected,
  );
});

test('takes macros from a file, a preset or a line above', async () => {
  const { stdout } = await parse('\\mathbb R');
  expect((await parse('\\R', '--macros', file('r.tex', '\\def\\R{\\mathbb R}'))).stdout).toBe(
    stdout,
  );
  expect((await parse('\\R', '--macros', 'proofwiki')).stdout).toBe(stdout);
  expect((await parse('--file', file('own.txt', '\\def\\R{\\mathbb R}\n\\R'))).stdout).toContain(
    stdout,
  );
});

test.each([
  [['x(x+1'], '( is never closed; add ) (character 2)\n  x(x+1\n   ^'],
  [[], 'a formula or --file'],
  [['a', '+', 'b'], 'single quotes'],
  [['x', '--formt', 'json'], 'no option --formt'],
  [['--file', join(folder, 'none.txt')], 'none.txt does not exist'],
  [['--file', file('empty.txt', '\n')], 'empty.txt has no formula'],
  [['x', '--macros', file('bad.tex', '\n\\def\\a{')], 'bad.tex, line 2: { is never closed'],
])('refuses with one message: %#', async (args, message) => {
  expect(await parse(...args)).toEqual({
    stdout: '',
    stderr: expect.stringContaining(message),
    status: 1,
  });
});

test('--as reads a document, with its own macros', async () => {
  const paper = file('paper.dat', '\\newcommand{\\is}{=}\nSo $a+b \\is c$ holds.');
  const [{ tokens }] = records(
    (await parse('--file', paper, '--as', 'tex', '--format', 'json')).stdout,
  );
  expect(tokens.map(({ head }) => head)).toEqual([2, 4, 2, 0, 4]);
});
