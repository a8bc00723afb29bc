import { expect, test } from 'vitest';
import { renamedTestTrees, sampleCorpus, sampleTrees } from '../src/index.ts';

const sampleOf = (formula, macros) => ({
  settings: { seed: 0 },
  macros,
  splits: { train: [], dev: [], test: [formula] },
});
const renamed = (latex, macros) => renamedTestTrees(sampleOf({ latex }, macros))[0].latex;

test('renaming keeps each tree, and gives distinct variables distinct names', async () => {
  const sample = await sampleCorpus({ dataset: 'sample' }, { atMost: 1400 });
  const [before, after] = [sampleTrees(sample).test, renamedTestTrees(sample)];
  const pattern = ({ tokens, heads }) => [heads, tokens.map((token) => tokens.indexOf(token))];
  expect(after.map(pattern)).toEqual(before.map(pattern));
  expect(after.filter(({ latex }, at) => latex !== before[at].latex).length).toBeGreaterThan(170);
});

test.each([
  ['x^2+x\\,y', /^([^xdei])\^2\+\1\\,[^y]$/],
  ['\\int e^x dx', /^\\int e\^([^x]) d\1$/],
  ['A\\subset\\mathbb{R}', /^[B-Z]\\subset\\mathbb\{R\}$/],
  ['\\alpha\\pi+1', /^\\(?!alpha)[a-z]+\\pi\+1$/],
  ['1+2', /^1\+2$/],
])('%s keeps its spacing, constants and names', (latex, expected) => {
  expect(renamed(latex)).toMatch(expected);
});

test("a letter in a macro's body stays, and one in its argument changes", () => {
  expect(renamed('\\sq{y}+x', '\\newcommand{\\sq}[1]{#1 x #1}')).toMatch(/^\\sq\{[^xy]\}\+x$/);
});

test('a tree that the corpus gave is renamed token by token', () => {
  const [tree] = renamedTestTrees(
    sampleOf({ latex: 'a + a', tokens: ['a', '+', 'a'], heads: [0, 1, 2] }),
  );
  expect([tree.tokens.join(''), tree.heads]).toEqual([
    expect.stringMatching(/^([^a])\+\1$/),
    [0, 1, 2],
  ]);
});
