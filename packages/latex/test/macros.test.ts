import { expect, test } from 'vitest';
import { operatorTree, proofWikiMacros, readMacros, tokenize } from '../src/index.ts';
import { faultOf, outline, table } from './outline.ts';

test.each(table`
  \newcommand{\R}{\mathbb{R}}x\in\R                   x\in\mathbb{R}
  \newcommand\s[2][n]{#2_{#1}}\s x=\s[k]{y}           x_{n}=y_{k}
  \def\n#1{\|#1\|}\n{\n x+1}                          \|\|x\|+1\|
  \def\p(#1,#2){#1^#2}\p(a,b)                         a^b
  \DeclareMathOperator*{\am}{am}\am_x f               \operatorname*{am}_x f
  \DeclarePairedDelimiter\abs{|}{|}\abs*{x}+\abs y    \left|x\right|+\left|y\right|
  \let\o\phi\renewcommand\phi{\o'}\phi                \phi'
  \providecommand\sin{x}\sin y                        \sin y
  \def\a{xy}\frac\a\a                                 \frac{xy}{xy}
  \def\f#1{\sin#1}\f x                                \sin x
  \def\a{\b}\def\b#1{#1!}\a n                         n!
  \def\p#1{\sum_#1\@ifnextchar\bgroup{\p}{}}\p{i}{j}x  \sum_i\sum_j x
  \def\n{\@ifstar{\n@a}{\n@b}}\def\n@a{1}\def\n@b{2}\n*+\n  1+2
  \def\c{\mathchoice{a}{b}{c}{d}}\c                   a
  \def\m{\ifmmode x\else$x$\fi}\m+1                   x+1
  \def\i#1{f\ifx&#1&\else_#1\fi}\i{}+\i{k}            f+f_k
  \def\e#1{\if\relax\detokenize{#1}\relax0\else#1\fi}\e{}+\e y  0+y
  a\mathbin{\raisebox{1pt}{$\cdot$}}b                 a\mathbin{\cdot}b
`)('%s', (latex, expanded) => expect(outline(latex)).toBe(outline(expanded)));

test('a body has the span of its use, and an argument has its own', () => {
  const latex = 'a+\\norm{xy}';
  const tokens = tokenize(latex, { macros: readMacros('\\newcommand{\\norm}[1]{\\|#1\\|}') });
  expect(tokens.map(({ text, start, end }) => `${text} ${latex.slice(start, end)}`)).toEqual([
    'a a',
    '+ +',
    '\\| \\norm',
    'x x',
    'y y',
    '\\| \\norm',
  ]);
});

test('a preamble gives its definitions, but not those in comments', () => {
  const macros = readMacros('\\usepackage{x}\n% \\def\\a{1}\n\\def\\b{2% two\n}\\% \\def\\c{3}');
  expect([...macros.keys()]).toEqual(['\\b', '\\c']);
  expect(outline('\\b+\\c', { macros })).toBe('+‹2 3›');
});

test("a formula's own definition wins, and does not outlive it", () => {
  const macros = readMacros('\\def\\a{1}');
  expect(outline('\\def\\a{2}\\a', { macros })).toBe('2');
  expect(outline('\\a', { macros })).toBe('1');
});

test('the ProofWiki preset', () => {
  expect(outline('\\map f {x+1} \\in \\hointr 0 1 \\cap \\R', { macros: proofWikiMacros })).toBe(
    outline('f\\left(x+1\\right)\\in\\left[0,1\\right)\\cap\\mathbb R'),
  );
});

test.each([
  ['\\def\\a{\\a}\\a', 'macro-limit', 10],
  ['\\def\\a#1{\\a{#1#1}}\\a x', 'macro-limit', 18],
  ['\\def\\a#1{#1}x+\\a', 'missing-argument', 14],
  ['\\def\\a{(}x+\\a', 'unclosed-bracket', 11],
  ['x\\ifmmode y', 'bad-definition', 1],
  ['x\\newcommand{R}{1}', 'bad-definition', 1],
])('%s is refused at its place in the source', (latex, reason, position) => {
  expect(faultOf(() => operatorTree(latex))).toMatchObject({ reason, position });
});
