import { expect, test } from 'vitest';
import {
  operatorTree,
  parse,
  readConllu,
  toConllu,
  toMathml,
  toSvg,
  toText,
} from '../src/index.ts';
import { faultOf, table } from './outline.ts';

/** MathML in short: `(…)` for apply, and bare text for identifiers, numbers and empty elements. */
const short = (latex) =>
  toMathml(parse(latex))
    .replace(/^<math[^>]*>|<\/math>$/g, '')
    .replace(/<(?:ci|cn|csymbol)>([^<]*)<\/\w+>|<(\w+)\/>/g, ' $1$2')
    .replace(/<apply> ?/g, ' (')
    .replaceAll('</apply>', ')')
    .replace(/<(\w+)(?: closure="([\w-]+)")?> ?/g, ' $1$2[')
    .replace(/<\/\w+>/g, ']')
    .replaceAll('[ ', '[')
    .trim();

test('MathML is one math element', () => {
  expect(toMathml(parse('2x<1'))).toBe(
    '<math xmlns="http://www.w3.org/1998/Math/MathML" alttext="2x&lt;1"><apply><lt/>' +
      '<apply><times/><cn>2</cn><ci>x</ci></apply><cn>1</cn></apply></math>',
  );
});

test.each(table`
  a-b-c                    (minus (minus a b) c)
  a<b=c                    (and (lt a b) (eq b c))
  f(x,y)^2                 (power (f x y) 2)
  \frac{1}{x(y-z)}         (divide 1 (times x (minus y z)))
  \sin x^2                 (sin (power x 2))
  \sin^2 x                 (power (sin x) 2)
  \log_2 x                 (log logbase[2] x)
  \sqrt[3]{x²}             (root degree[3] (power x 2))
  x^2_i                    (power (subscript x i) 2)
  2\frac12                 (plus 2 (divide 1 2))
  |x|\in[0,1)              (in (abs x) intervalclosed-open[0 1])
  \sum_{i=1}^n i           (sum bvar[i] lowlimit[1] uplimit[n] i)
  \int_0^1 x\,dx           (int bvar[x] lowlimit[0] uplimit[1] x)
  \lim_{x\to0}x            (limit bvar[x] lowlimit[0] x)
  \{x\mid x>0\}            set[bvar[x] condition[(gt x 0)] x]
  \alpha\in\mathbb R.      (in α reals)
  \text{a<b}               a&lt;b
  =0                       (eq absent 0)
  \begin{pmatrix}a&b\\c&d\end{pmatrix}  matrix[matrixrow[a b] matrixrow[c d]]
  \begin{align}a&=b\end{align}          (eq a b)
  \begin{cases}1&\text{if }x>0\\0&\text{otherwise}\end{cases}  piecewise[piece[1 (gt x 0)] otherwise[0]]
`)('the MathML of %s', (latex, expected) => expect(short(latex)).toBe(expected));

test('chains of relations inside one another do not double the MathML at each level', () => {
  expect(toMathml(parse(`${'a<('.repeat(40)}b${')=c'.repeat(40)}`)).length).toBeLessThan(10_000);
});

test('the terminal tree', () => {
  expect(toText(operatorTree('x^2+1'))).toBe('+\n├─ x\n│  └─ ^\n│     └─ 2\n└─ 1');
});

test('SVG holds each token as text, in order, and one edge for each head', () => {
  const svg = toSvg([operatorTree('a<\\text{<b>}')]);
  const texts = [...svg.matchAll(/<text [^>]*>([^<]*)/g)].map((match) => match[1]);
  expect(texts).toEqual(['a&lt;\\text{&lt;b&gt;}', 'a', '&lt;', '\\text', '{', '&lt;b&gt;', '}']);
  expect(svg.match(/M\d/g)).toHaveLength(5);
});

const row = (id, form, head) => `${id}\t${form}\t_\t_\t_\t_\t${head}\t_\t_\t_\n`;

test('CoNLL-U has the form in column 2 and the head in column 7', () => {
  expect(toConllu(operatorTree('n !'))).toBe(
    '# text = n !\n1\tn\t_\tX\tletter\t_\t2\tdep\t_\tTokenRange=0:1\n' +
      '2\t!\t_\tX\toperator\t_\t0\troot\t_\tTokenRange=2:3\n\n',
  );
});

test('gold trees need no comments, and may come from Windows', () => {
  const text = `\ufeff${row('1-2', '-x', '_')}${row(1, '-', 0)}${row(2, 'x', 1)}\n\n${row(1, '#', 0)}`;
  expect(readConllu(text.replaceAll('\n', '\r\n'))).toMatchObject([
    { latex: '- x', heads: [0, 1], tokens: [{ text: '-' }, { text: 'x', start: 2, end: 3 }] },
    { latex: '#', heads: [0] },
  ]);
});

test.each([
  [`${row(1, 'a', 0)}2\tb\n`, 2, 'columns'],
  [row(1, 'a', 0) + row(1, 'b', 0), 2, 'blank line'],
  [row(1, 'a', 0) + row(2, 'b', 0), 2, '2 roots'],
  [row(1, 'a', 0) + row(2, 'b', 3), 2, 'has 2 tokens'],
  [row(1, 'a', 0) + row(2, 'b', 3) + row(3, 'c', 2), 2, 'circle'],
  [`# text = a\n${row(1, 'a', '_')}`, 2, 'head'],
  [row(1, 'a b', 0), 1, 'white space'],
  [row(1, '\u200b', 0), 1, 'empty'],
])('a faulty gold tree is refused with its line: %#', (text, line, problem) => {
  expect(faultOf(() => readConllu(text))).toMatchObject({
    line,
    problem: expect.stringContaining(problem),
  });
});
