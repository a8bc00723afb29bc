import { sha256 } from '@mathlens/core/files';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLibrary, sampleLibraryPath } from '../src/data.ts';
import { formulaTerms } from '../src/ranker/terms/subtrees.ts';
import { statementTerms } from '../src/ranker/terms/terms.ts';
import { mathShare, tokenizationVersion, tokenizeStatement } from '../src/library/tokens.ts';

const r = String.raw;
const marked = (text) =>
  tokenizeStatement(text)
    .map(({ text, kind }) => (kind === 'math' ? `<${text}>` : text))
    .join(' ');

it.each([
  [r`Let $a \le 10$ be a prime.`, r`let <a> <\le> <10> be a prime`],
  [r`:\(x\) is '''odd''' {{iff}} \[y\]`, '<x> is odd if and only if <y>'],
  [r`$\paren {x}$ and $\left( x \right)$`, '<(> <x> <)> and <(> <x> <)>'],
  [r`It costs \$5, or $6`, 'it costs 5 or 6'],
  [r`An \emph{open} [[Definition:Set|set]]<br />`, 'an open set'],
  [
    '{{begin-eqn}}\n{{eqn | l = a\n | r = b\n | c = as $c$ is\n}}\n{{eqn | o = <\n | r = d}}\n{{end-eqn}}',
    '<a> <=> <b> as <c> is <<> <d>',
  ],
  ['{{eqn | r = |x^{2}| | l = y}}', '<y> <=> <|> <x> <^> <{> <2> <}> <|>'],
  ['{{axiom | n = G1 | q = p | m = q | t = closure}}', '<p> <q> closure'],
  ['{{EuclidPropStatement|book=I|prop=5|body=Equal angles}}', 'equal angles'],
  ['{{TFAE|def = Ring}} {{explain|why {{iff}}?}}', 'the definitions of ring are equivalent'],
  ['{{Definition:Left Zero/Definition 2}}', 'left zero'],
  ['${{ab}}$', '<{> <{> <a> <b> <}> <}>'],
])('reads %j', (text, expected) => expect(marked(text)).toBe(expected));

it('numbers the formulas, and measures their share', () => {
  expect(tokenizeStatement('$a$$b$ or $c+d$').map(({ formula }) => formula)).toEqual([
    0, 1, -1, 2, 2, 2,
  ]);
  expect(mathShare('Let $x = 1$')).toBe(0.75);
});

it('matches subtrees whatever their variables, spelling and brackets', () => {
  const subtrees = (latex) => formulaTerms(latex).subtrees;
  const commutative = subtrees(r`a + b \le \frac{b}{a}`);
  expect(commutative).toContain(r`\le(+(?1 ?2) \frac(?2 ?1))`);
  expect(subtrees(r`\paren {x_1 + \beta} \leq \dfrac \beta {x_1}`)).toEqual(commutative);
  expect(subtrees(r`a + b \le \frac{a}{b}`)).not.toEqual(commutative);
  expect(subtrees(r`x \in \R`)).not.toEqual(subtrees(r`x \in \N`));
});

it('keeps the symbols of a formula that does not parse', () => {
  expect(formulaTerms(r`x \cup (y`)).toEqual({ symbols: ['x', r`\cup`, 'y'], subtrees: [] });
});

it.each(["'''open ball'''", '**open ball**', r`\emph{open ball}`])(
  'finds the name in %s',
  (name) => {
    expect(statementTerms([{ text: `An ${name} is a set.` }])[0].names).toEqual([
      'open',
      'ball',
      'open ball',
    ]);
  },
);

it.each([
  'Let $G$ be cyclic. Then it is abelian.',
  'Let $G$ be cyclic. It is abelian.',
  'If $G$ is cyclic, then it is abelian.',
])('finds the claim of %s', (text) =>
  expect(statementTerms([{ text }])[0].claim).toEqual(['abelian']),
);

it('keeps the words of other alphabets', () => {
  expect(statementTerms([{ text: 'Простое число' }])[0].words).toContain('простое число');
});

it('reads any text', () => {
  const parts = [
    '$',
    '$$',
    '{{',
    '}}',
    '{',
    '}',
    'eqn',
    '|',
    ' l =',
    '\\',
    r`\frac`,
    r`\map`,
    r`\sum`,
    '^',
    '_',
    "'",
    '(',
    ')',
    'x',
    ' Then ',
    '\n\n',
    '\0',
    '=',
    'é',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' }), (chosen) => {
      const text = chosen.join('');
      for (const token of tokenizeStatement(text)) expect(token.text).not.toBe('');
      expect(statementTerms([{ text }])[0].subtrees.join()).not.toContain('undefined');
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('gives the tokens that its version stands for', async () => {
  const { statements } = await readLibrary([sampleLibraryPath]);
  const unusual = r`''Let'' $cos(x) \map f {1{,}000} \left( \operatorname{Hom} \text{if so} \own \right)$, $\xymatrix@C=1em{A \ar[r] & B}$ {{eqn | l = a | r = b}} $\frac{`;
  const texts = [...statements.map(({ text }) => text), unusual + '1$'];
  const digest = sha256(JSON.stringify(texts.map(tokenizeStatement))).slice(0, 12);
  const mend =
    'Unless only the library changed, raise tokenizationVersion, and say in trained/open.ts what differs.';
  expect([tokenizationVersion, digest], mend).toEqual([2, 'fb0b2626dbc4']);
});
