import { expect, test } from 'vitest';
import { operatorTree, tokenize, treeDistances } from '../src/index.ts';
import { table } from './outline.ts';

test.each(table`
  m=\frac{r}{v^2}   m = \frac { r } { v ^ 2 }   2 0 2 3 3 3 3 3 8 9 3
  U_1\cup U_2=\mathbb{R}   U _ 1 \cup U _ 2 = \mathbb { R }   4 1 2 8 4 5 6 0 8 9 9 9
  2xy   2 x y   0 1 1
  3.14r^2   3.14 r ^ 2   0 1 2 3
  f(x,y)   f ( x , y )   0 1 4 1 4 1
  f'(x)   f ' ( x )   0 1 1 1 1
  a-b-c   a - b - c   2 4 2 0 4
  -x^2+1   - x ^ 2 + 1   5 1 2 3 0 5
  1-(a+b)   1 - ( a + b )   2 0 2 5 2 5 2
  c(a+b)   c ( a + b )   0 1 4 1 4 1
  (a+b)c   ( a + b ) c   0 3 1 3 1 1
  (a+b)^2   ( a + b ) ^ 2   0 3 1 3 1 1 6
  \left(a\right)+b   \left( a \right) + b   4 4 4 0 4
  [0,1)   [ 0 , 1 )   0 3 1 3 1
  |x|\le 1   | x | \le 1   4 4 4 0 4
  x\leq y   x \leq y   2 0 2
  a<b=c   a < b = c   2 0 4 2 4
  a\mid b\mid c   a \mid b \mid c   2 0 4 2 4
  p\land q\implies r   p \land q \implies r   2 4 2 0 4
  f:A\to B   f : A \to B   2 0 4 2 4
  n!   n !   2 0
  \frac12   \frac 1 2   0 1 1
  x^23   x ^ 2 3   0 1 2 1
  x_{1,2}   x _ { 1 , 2 }   0 1 2 5 2 5 2
  \sqrt[3]{x}   \sqrt [ 3 ] { x }   0 1 1 1 1 1 1
  \sin x+1   \sin x + 1   3 1 0 3
  \sin x\cos y   \sin x \cos y   0 1 1 3
  \sum_{i=1}^n x_i^2   \sum _ { i = 1 } ^ n x _ i ^ 2   0 1 2 5 2 5 2 1 8 1 10 11 10 13
  \int_0^1 f(x)\,dx   \int _ 0 ^ 1 f ( x ) d x   0 1 2 1 4 1 6 6 6 1 10
  \{x\in A\mid x>0\}   \{ x \in A \mid x > 0 \}   0 3 5 3 1 7 5 7 1
  \begin{pmatrix}a&b\\c&d\end{pmatrix}   \begin{pmatrix} a & b \\ c & d \end{pmatrix}   0 3 5 3 1 7 5 7 1
`)('the tokens and heads of %s', (latex, tokens, heads) => {
  const tree = operatorTree(latex);
  expect(tree.tokens.map(({ text }) => text).join(' ')).toBe(tokens);
  expect(tree.heads.join(' ')).toBe(heads);
});

test.each([
  ...table`
    \leqq\le q                                 \leqq \le q
    \left ( a \right )\big [                   \left( a \right) \big[
    \begin {array}{c|c} a \\[2pt] \end{array}  \begin{array} a \\ \end{array}
    \text{if x is odd}                         \text { if x is odd }
    \operatorname*{arg\,max}                   \operatorname* { arg max }
    \displaystyle\sum\limits\,a\label{e}\tag{1}  \sum a
    \color{red}{x}\hspace{1em}\phantom{y}      { x }
    \sqrt[3]25+\frac\pi23                      \sqrt [ 3 ] 2 5 + \frac \pi 2 3
    1...5+.5+2.                                1 ... 5 + .5 + 2 .
    x²³≤α₁                                     x ²³ ≤ α ₁
    50% + a % b                                50 % + a % b
    a+b % so far                               a + b
    $$ x $$                                    x
  `,
  ['a\u200bb\u00a0\\text{c\u200bd}', 'a b \\text { c d }'],
  ['x\u0304+\\alpha\u0302', 'x\u0304 + \\alpha\u0302'],
  ['a % one\n+b', 'a + b'],
])('the tokens of %s', (latex, tokens) => {
  expect(tokenize(latex).map(({ text }) => text)).toEqual(tokens.split(' '));
});

test('tokens have half-open spans and kinds', () => {
  expect(tokenize('\\left ( 𝑥\\le 1.5')).toEqual([
    { text: '\\left(', start: 0, end: 7, kind: 'bracket' },
    { text: '𝑥', start: 8, end: 10, kind: 'letter' },
    { text: '\\le', start: 10, end: 13, kind: 'relation' },
    { text: '1.5', start: 14, end: 17, kind: 'number' },
  ]);
});

test('unknown commands are symbols, counted at each use', () => {
  const { heads, unknownCommands } = operatorTree('\\foo+\\foo\\alpha');
  expect(heads).toEqual([2, 0, 2, 3]);
  expect(unknownCommands).toEqual(['\\foo', '\\foo']);
});

test('tree distances count edges', () => {
  expect([...treeDistances([2, 0, 2, 3])]).toEqual([
    0, 1, 2, 3, 1, 0, 1, 2, 2, 1, 0, 1, 3, 2, 1, 0,
  ]);
  for (const heads of [
    [2, 1],
    [0, 0],
    [0, 5],
  ])
    expect(() => treeDistances(heads)).toThrow(RangeError);
});
