import { expect, test } from 'vitest';
import { mathSpans } from '../src/index.ts';

test.each([
  ['Let $a$, $$b$$, \\(c\\) and \\[d\\].', ['a', 'b', 'c', 'd']],
  ['$a$$b$', ['a', 'b']],
  ['It costs \\$5 and $\\$6$.', ['\\$6']],
  ['$x \\text{ if $y$}$ so', ['x \\text{ if $y$}']],
  ['a line\\\\[2pt] and $z$', ['z']],
  ['\\begin{equation}a\\end{equation}', ['a']],
  ['So \\begin{align*}a&=b\\end{align*}', ['\\begin{align*}a&=b\\end{align*}']],
  ['$ $ nothing', []],
])('the formulas of %j', (prose, formulas) => {
  expect(mathSpans(prose).map(({ latex }) => latex)).toEqual(formulas);
});

test('offsets take in the delimiters', () => {
  expect(mathSpans('so $$x$$')).toEqual([
    { latex: 'x', start: 3, end: 8, latexStart: 5, display: true },
  ]);
});

test('an unclosed dollar is reported, and spoils no later paragraph', () => {
  const unclosed = [];
  const spans = mathSpans('Pay $5.\n\nLet $x$ be.', { onUnclosed: (at) => unclosed.push(at) });
  expect(spans.map(({ latex }) => latex)).toEqual(['x']);
  expect(unclosed).toEqual([4]);
});
