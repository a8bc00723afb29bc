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
  \frac{dv}{dt}            (diff bvar[t] v)
  \frac{\mathrm{d}^2y}{\mathrm{d}x^2}  (diff bvar[x degree[2]] y)
  dy/dx                    (diff bvar[x] y)
  3\frac{d}{dt}g(t)        (times 3 (diff bvar[t] (g t)))
  \frac{\partial^2 f}{\partial x\partial y}  (partialdiff bvar[x] bvar[y] degree[2] f)
  \frac{d}{2}              (divide d 2)
  g_*                      (subscript g *)
  f^*                      (superscript f *)
  j_{U!}+x_{n!}            (plus (subscript j (! U)) (subscript x (factorial n)))
  \pi(7)^2                 (times pi (power 7 2))
  \pi(x)                   (π x)
  u\wedge v=0              (eq (∧ u v) 0)
  x>0\wedge y>0            (and (gt x 0) (gt y 0))
  x=1 or x=2               (or (eq x 1) (eq x 2))
  \int f(x_1)\,dx_1        (int bvar[x_1] (f x_1))
  \int P\,dx+Q\,dy         (int (plus (times P (differential x)) (times Q (differential y))))
  \sum_{x_i\in V}x_i       (sum bvar[x_i] condition[(in x_i V)] x_i)
  \{f(x):x\in A\}          set[condition[(in x A)] (f x)]
  \lambda x.f(x)           lambda[bvar[x] (f x)]
  =0                       (eq absent 0)
  \begin{pmatrix}a&b\\c&d\end{pmatrix}  matrix[matrixrow[a b] matrixrow[c d]]
  \begin{align}a&=b\end{align}          (eq a b)
  \begin{cases}1&\text{if }x>0\\0&\text{otherwise}\end{cases}  piecewise[piece[1 (gt x 0)] otherwise[0]]
`)('the MathML of %s', (latex, expected) => expect(short(latex)).toBe(expected));

test.each(table`
  \mathrm{Hom}
  \operatorname{Hom}
  \mathop{\mathrm{Hom}}\nolimits
  \mathop{\rm Hom}
  \text{Hom}
  {\mathsf{Hom}}
  Hom
`)('%s is one name', (name) => {
  expect(short(`2${name}_R(A,B)`)).toBe('(times 2 ( (subscript Hom R) A B))');
  expect(parse(`${name}(A)`).root).toMatchObject({
    type: 'call',
    operator: { type: 'symbol', name: '\\Hom' },
  });
});

test.each(table`
  \int f\,d\mu(x)
  \int f\,d(x^2)
  \lim_{(x,y)\to(0,0)}f
  \sum_{1\le i<j\le n}a
  \forall x_1,x_2\in A\;x_1=x_2
  \{(x,y)\mid x>y\}
  \frac{\partial f}{\partial\bar z_k}
`)('a bound variable of %s is an identifier', (latex) => {
  expect(toMathml(parse(latex))).not.toMatch(/<bvar>(?!<ci>[^<]+<\/ci><(?:\/bvar|degree)>)/);
});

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
  expect(toConllu(operatorTree('n !'), 7)).toBe(
    '# sent_id = 7\n# text = n !\n1\tn\t_\tX\tletter\t_\t2\tdep\t_\tTokenRange=0:1\n' +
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
