import { describe, expect, test } from 'vitest';
import { LatexError, limits, operatorTree, parse } from '../src/index.ts';
import { faultOf, outline, table } from './outline.ts';

const reads = (rows) => test.each(rows)('%s', (latex, tree) => expect(outline(latex)).toBe(tree));

describe('readings that other parsers get wrong', () => {
  test('brackets after a variable hold a factor', () => {
    expect(parse('\\frac{1}{x(y-z)}').root.args[1].body.type).toBe('product');
    expect(parse('\\eta\\left(\\sqrt{2-\\eta^2}+\\eta\\right)').root.type).toBe('product');
    expect(parse('f(y-z)').root.type).toBe('call');
  });
  test('b d e is three factors', () => {
    expect(parse('b d e').root.items.map(({ name }) => name)).toEqual(['b', 'd', 'e']);
  });
  test('an unclosed bracket is an error', () => {
    expect(faultOf(() => parse('x(x+1'))).toMatchObject({
      reason: 'unclosed-bracket',
      position: 1,
    });
  });
  reads(table`
    {g}_{k}+h      +‹{‹g _‹k›› h›
    S_0+\int f     +‹S‹_‹0›› \int‹f››
    x_{1,2}=1,2    =‹x‹_‹,‹1 2››› ,‹1 2››
    a\mid b\mid c  \mid‹a \mid‹b c››
    q_{A|A}        q‹_‹|‹A A›››
    \sin x^2       \sin‹x‹^‹2›››
    A\cup B=C      =‹\cup‹A B› C›
  `);
});

describe('brackets and bars', () =>
  reads(table`
    ]0,1[\cup]2,3]                  \cup‹] ,‹0 1› [ ] ,‹2 3› ]›
    [a,b[c]]                        [‹,‹a b‹[ c ]›› ]›
    ||x|-|y||                       |‹-‹| x | | y |› |›
    |x-2|y||                        |‹-‹x 2‹| y |›› |›
    d|a, d|b                        ,‹|‹d a› |‹d b››
    P(X=1|Y=2)                      P‹( |‹=‹X 1› =‹Y 2›› )›
    \{x| |x|<1\}                    \{‹|‹x <‹| x | 1›› \}›
    \|\cdot\|                       \|‹\cdot \|›
    x\Big|_0^1                      \Big|‹x _‹0› ^‹1››
    \left.f\right|_0                \left.‹f \right| _‹0››
    <a,b>=0                         =‹< ,‹a b› > 0›
    1<x<2, y>3                      ,‹<‹1 <‹x 2›› >‹y 3››
    |0\rangle\langle 0|+|1\rangle   +‹|‹0 \rangle \langle 0 |› | 1 \rangle›
    {\big(}a+b{\big)}^2             \big(‹+‹a b› \big) ^‹2››
  `));

describe('functions and big operators', () =>
  reads(table`
    2f(x)                     2‹f‹( x )››
    2x(y-z)                   2‹x ( -‹y z› )›
    f(x)^2                    f‹(‹x ) ^‹2›››
    \sin^2 2x                 \sin‹^‹2› 2‹x››
    \lim f\cdot\lim g         \cdot‹\lim‹f› \lim‹g››
    \int x+1\,dx+C            +‹\int‹+‹x 1› d‹x›› C›
    \int\int f\,dx\,dy        \int‹\int‹f d‹x›› d‹y››
    \int d^4x\,R              \int‹d‹^‹4› x› R›
    \int f\,\mathrm{d}\mu(x)  \int‹f \mathrm‹d \mu‹( x )›››
    \int d(x,y)\,d\mu         \int‹d‹( ,‹x y› )› d‹\mu››
    \forall x\,\exists y(x<y)  \forall‹x \exists‹y ( <‹x y› )››
    {}_2F_1(a,b)              F‹_‹2› _‹1› ( ,‹a b› )›
    R^a{}_b x                 R‹^‹a› _‹b› x›
  `));

describe('statements', () =>
  reads(table`
    x=1.                      =‹x 1 .›
    =0                        =‹0›
    \le                       \le
    +\cdots                   +‹\cdots›
    (G,+)                     (‹,‹G +› )›
    x,y\in A                  \in‹,‹x y› A›
    a_n, n\ge 1               ,‹a‹_‹n›› \ge‹n 1››
    k=1,\dots,n               =‹k ,‹1 ,‹\dots n›››
    a=1\quad b=2              =‹a 1 =‹b 2››
    a\not\equiv b\pmod 3      \not‹a \equiv b \pmod‹3››
    a:=b                      =‹a : b›
    a:b=2:3                   =‹:‹a b› :‹2 3››
    x=1\text{ or }x=2         \text‹=‹x 1› or =‹x 2››
    1&\text{if }x>0           &‹1 \text‹if >‹x 0›››
    5\text{ in}-1             -‹5‹\text‹in›› 1›
    x>0\wedge y>0             \wedge‹>‹x 0› >‹y 0››
    a\wedge b=-b\wedge a      =‹\wedge‹a b› -‹\wedge‹b a›››
    p\land q\to r             \to‹\land‹p q› r›
    a=b\land c=d              \land‹=‹a b› =‹c d››
    a\overset{!}{=}b          \overset‹a ! = b›
    a\spadesuit b=c           =‹\spadesuit‹a b› c›
    n\choose k+1              \choose‹n +‹k 1››
    x²−1                      −‹x‹²› 1›
  `));

test.each(table`
  1{,}000     1000
  10,\!000    10000
  12,345      12345
  1\,000\,000  1000000
  3{,}14      3.14
`)('%s is one number', (latex, name) => {
  expect(parse(latex).root).toMatchObject({ type: 'number', name });
});

test('a pair of numbers is not one number', () => {
  expect(parse('(1,100)').root.body.type).toBe('chain');
});

test.each([
  ['\\,', 'empty-formula', 0],
  ['a\u0007', 'invalid-character', 1],
  ['a+\ufffd', 'invalid-character', 2],
  ['\ue000', 'invalid-character', 0],
  ['\u0304x', 'invalid-character', 0],
  ['a$ and $b', 'stray-dollar', 1],
  ['a+|b', 'unclosed-bracket', 2],
  ['\\frac{(a}{b}', 'unclosed-bracket', 6],
  ['a+b)', 'unopened-bracket', 3],
  ['(a+b]', 'mismatched-bracket', 4],
  ['\\begin{cases}a\\end{array}', 'mismatched-bracket', 14],
  ['\\left{a\\right}', 'missing-delimiter', 0],
  ['1+\\frac{a}', 'missing-argument', 2],
  ['x^', 'missing-argument', 1],
  ['a+\\times b', 'missing-operand', 2],
  ['x^2^3', 'double-script', 3],
])('%j is refused: %s', (latex, reason, position) => {
  const fault = faultOf(() => operatorTree(latex));
  expect(fault).toBeInstanceOf(LatexError);
  expect(fault).toMatchObject({ reason, position });
});

describe('limits', () => {
  test.each(['x+', 'x,', 'x=', 'x\\\\', 'x '])('a flat run of %s may fill the length', (unit) => {
    const latex = unit.repeat(Math.floor(limits.length / unit.length));
    expect(operatorTree(latex).heads.filter((head) => head === 0)).toHaveLength(1);
    expect(faultOf(() => operatorTree(latex + unit + unit)).reason).toBe('too-long');
  });
  test.each([
    ['(', ')'],
    ['x^{', '}'],
    ['\\frac1{', '}'],
    ['|', '|'],
    ['-', ''],
    ['\\hat ', ''],
    ['\\sin ', ''],
    ['\\sum ', ''],
    ['\\forall x ', ''],
    ['', '!'],
  ])('%s…%s nests 60 deep, and not 3,000', (before, after) => {
    const nested = (depth) => `${before.repeat(depth)}x${after.repeat(depth)}`;
    expect(operatorTree(nested(60)).tokens.length).toBeGreaterThan(60);
    expect(faultOf(() => operatorTree(nested(3000))).reason).toBe('too-deep');
  });
});
