import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as latex from '../src/index.ts';

const check = (arbitrary, property, numRuns = 2000) =>
  fc.assert(fc.property(arbitrary, property), { seed: 20210611, numRuns });

const visible = String.raw`x y d f F 1 23 000 . , ; : = < > + - * / ! ' ^ _ { } ( ) [ ] | \| \mid \{
  \} \langle \rangle \left( \right) \left. \right| \frac \sqrt \mathrm \rm \sin \int \sum \max
  \forall \not \in \wedge \land \to \cdot \pmod & \\ \over \overset \partial \ldots \begin{cases}
  \end{cases} ² ≤ α ? \xrightarrow {} {x} (x) \text{if} \operatorname{f} \foo`.split(/\s+/);
const awkward =
  String.raw`\quad \, \! $ % \ \text \def\a \a #1 \newcommand \label \begin \left \big`
    .split(' ')
    .concat('\n', ' ', '\u0301', '\u200b');
const soup = (pieces, gap) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 9, size: 'max' }).map((all) => all.join(gap));
const anything = fc.oneof(
  { arbitrary: soup([...visible, ...awkward], ''), weight: 3 },
  { arbitrary: soup(visible, ' '), weight: 3 },
  { arbitrary: fc.string(), weight: 1 },
  { arbitrary: fc.string({ unit: 'binary' }), weight: 1 },
);

/** Checks `property` on the strings that parse, and that there were enough of them. */
function checkTrees(strings, property) {
  let parsed = 0;
  const run = (source) => {
    let tree;
    try {
      tree = latex.operatorTree(source);
    } catch (error) {
      expect(error).toBeInstanceOf(latex.LatexError);
      expect(error.position >= 0 && error.position <= source.length).toBe(true);
      return;
    }
    parsed++;
    property(tree);
  };
  check(strings, run, 6000);
  expect(parsed).toBeGreaterThan(1000);
}

const texts = (tokens) => tokens.map(({ text }) => text);

test('any string gives a positioned error, or one tree over visible tokens', () => {
  checkTrees(anything, ({ latex: source, tokens, heads }) => {
    expect(heads.filter((head) => head === 0)).toHaveLength(1);
    for (let token = 1; token <= tokens.length; token++) {
      let [node, steps] = [token, 0];
      while (node !== 0 && steps++ <= tokens.length) node = heads[node - 1];
      expect(node).toBe(0);
    }
    expect(latex.tokenize(source)).toEqual(tokens);
    for (const { text } of tokens) expect(text).toMatch(/^(?=.*\P{M})[^\s\p{C}]+$/u);
  });
});

test('tokens cover the source, in order', () => {
  checkTrees(soup(visible, ' '), ({ latex: source, tokens }) => {
    expect(texts(tokens).join('')).toBe(source.replaceAll(' ', ''));
    tokens.forEach(({ text, start, end }, index) => {
      expect(source.slice(start, end).replaceAll(' ', '')).toBe(text);
      expect(start).toBeGreaterThanOrEqual(tokens[index - 1]?.end ?? 0);
    });
  });
});

test('extra spaces change nothing', () => {
  checkTrees(soup(visible, ''), ({ tokens, heads }) => {
    const spaced = latex.operatorTree(` ${texts(tokens).join(' \t\n ')} `);
    expect([texts(spaced.tokens), spaced.heads]).toEqual([texts(tokens), heads]);
  });
});

test('every tree prints as balanced MathML, and survives CoNLL-U', () => {
  checkTrees(anything, (tree) => {
    const open = [];
    const text = latex
      .toMathml(latex.parse(tree.latex))
      .replace(/<(\/?)(\w+)[^<>]*>/g, (tag, closes, name) => {
        if (closes) expect(open.pop()).toBe(name);
        else if (!tag.endsWith('/>')) open.push(name);
        return '';
      });
    expect(open).toEqual([]);
    expect(text).not.toMatch(/[<>]|undefined/);
    expect(latex.readConllu(latex.toConllu(tree))).toMatchObject([
      { tokens: tree.tokens, heads: tree.heads },
    ]);
  });
});

// A generated tree is a token with the dependents that are written before and after it.
const node = (text, level, before = [], after = []) => ({ text, level, before, after });
const leaf = (text) => node(text, 20);
const atLeast = (level, tree) => (tree.level >= level ? [tree] : [leaf('('), tree, leaf(')')]);
const braced = (tree) => [leaf('{'), tree, leaf('}')];
const levels = [
  ['\\implies', '\\iff'],
  ['\\lor'],
  ['\\land'],
  ['\\ne', '\\le', '\\in'],
  ['\\cup', '\\setminus'],
  ['\\cap'],
  ['+', '-'],
  ['\\times', '/'],
];
const letters = fc.constantFrom('a', 'b', 'x', '\\alpha').map(leaf);

const { tree: trees } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    letters,
    tie('infix'),
    tie('infix'),
    tie('other'),
  ),
  infix: fc
    .tuple(fc.nat(levels.length - 1), fc.nat(5), tie('tree'), tie('tree'))
    .map(([level, pick, a, b]) => {
      const nestsRight = Number(level <= 3);
      const text = levels[level][pick % levels[level].length];
      return node(text, level, atLeast(level + nestsRight, a), atLeast(level + 1 - nestsRight, b));
    }),
  other: fc
    .tuple(fc.nat(5), letters, tie('tree'), tie('tree'))
    .map(
      ([pick, { text }, a, b]) =>
        [
          node('\\frac', 20, [], [...braced(a), ...braced(b)]),
          node(text, 19, [], [node('_', 0, [], braced(a)), node('^', 0, [], braced(b))]),
          node('\\sin', 18, [], atLeast(21, a)),
          node('2', 17, [], [leaf(text), ...braced(a)]),
          node('!', 18, atLeast(19, a)),
          node('\\sum', 6, [], [node('_', 0, [], braced(a)), ...atLeast(7, b)]),
        ][pick],
    ),
}));

test('a generated tree survives printing and parsing', () => {
  const written = (tree, head) => [
    ...tree.before.flatMap((part) => written(part, tree)),
    { text: tree.text, id: tree, head },
    ...tree.after.flatMap((part) => written(part, tree)),
  ];
  check(trees, (tree) => {
    const tokens = written(tree);
    const heads = tokens.map(({ head }) => tokens.findIndex(({ id }) => id === head) + 1);
    const source = texts(tokens).join(' ');
    expect(latex.operatorTree(source).heads, source).toEqual(heads);
  });
});

test('tree distances are the lengths of the paths through the nearest common head', () => {
  check(
    fc.array(fc.nat(), { maxLength: 20 }),
    (picks) => {
      const count = picks.length + 1;
      const heads = [...picks.map((pick, index) => index + 2 + (pick % (count - index - 1))), 0];
      const path = (token) => (token === 0 ? [] : [token, ...path(heads[token - 1])]);
      const paths = heads.map((_, index) => path(index + 1));
      const expected = paths.flatMap((a) =>
        paths.map((b) => a.length + b.length - 2 * a.filter((token) => b.includes(token)).length),
      );
      expect([...latex.treeDistances(heads)]).toEqual(expected);
    },
    200,
  );
});
