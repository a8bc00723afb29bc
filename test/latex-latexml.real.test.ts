import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LatexError, operatorTree } from '@mathlens/latex';
import { expect, test } from 'vitest';

const folder = join(process.env.MATHLENS_DATA ?? '', 'arqmath');

/** LaTeXML's names for relations and infix operators, with the tokens that write them. */
const spellings = new Map(
  String.raw`eq =
  neq \ne \neq \not ≠
  lt < \lt
  gt > \gt
  leq \le \leq \leqslant ≤
  geq \ge \geq \geqslant ≥
  in \in ∈
  notin \notin \not
  subset \subset \subseteq
  not-subset-of-or-equals \not \nsubseteq
  equivalent \equiv ≡
  approx \approx \cong
  similar-to \sim
  proportional-to \propto
  assign =
  maps-to \mapsto
  iff \iff
  implies \implies
  ⇔ \Leftrightarrow
  ⇒ \Rightarrow
  → \to \rightarrow
  ↑ \uparrow
  ↓ \downarrow
  : : \colon
  plus +
  minus -
  ⋅ \cdot
  union \cup
  intersect \cap
  or \lor \vee
  and \land \wedge
  times \times *
  divide /`
    .split('\n')
    .map((line) => line.trim().split(' '))
    .map(([name, ...tokens]) => [name, tokens]),
);
/** LaTeXML also uses these for what has no sign: `xy`, `\frac`, and the chain `a<b<c`. */
const alsoUnwritten = new Set(['times', 'divide', 'and']);
const relations = new Set(
  [...spellings].slice(0, [...spellings.keys()].indexOf(':')).flatMap(([, tokens]) => tokens),
);

const unescaped = (text) =>
  text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

/** The last column by the first. These files keep each row on one line. */
function column(name) {
  const rows = readFileSync(join(folder, name), 'utf8').trim().split(/\r?\n/).slice(1);
  return new Map(
    rows.map((row) => {
      const [id, , , , ...rest] = row.split('\t');
      const value = rest.join('\t');
      return [id, value.startsWith('"') ? value.slice(1, -1).replaceAll('""', '"') : value];
    }),
  );
}

/** The operator of the outermost `<apply>`, and that of its first operand. */
function latexmlRoot(mathml) {
  const operator = String.raw`<apply[^>]*>\s*(?:<(\w+)\s*/>|<(?:ci|csymbol)[^>]*>([^<]*)</\w+>)\s*`;
  const match = new RegExp(`<math(?:"[^"]*"|[^">])*>\\s*${operator}(?:${operator})?`).exec(mathml);
  return match ? [match[1] ?? match[2], match[3] ?? match[4]] : [];
}

/** Our root token, and the signs that stand outside all brackets. */
function ourReading(latex) {
  try {
    const { tokens, heads } = operatorTree(latex);
    let depth = 0;
    const outer = tokens.filter(({ text }) => {
      if (/[([{]$/.test(text)) depth++;
      if (/[)\]}]$/.test(text)) depth--;
      return depth === 0;
    });
    return { root: tokens[heads.indexOf(0)].text, outer: outer.map(({ text }) => text) };
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    return { root: error.reason, outer: undefined };
  }
}

test('the root agrees with LaTeXML on 95% of relations and written operators', ({ skip }) => {
  skip(!existsSync(join(folder, '2020_formulas_opt.tsv')), 'MATHLENS_DATA has no arqmath folder');
  const scores = { direct: { agreed: 0, all: 0 }, chains: { agreed: 0, all: 0 } };
  const disagreements = [];
  for (const year of [2020, 2021]) {
    const formulas = column(`${year}_formulas_latex.tsv`);
    for (const [id, mathml] of column(`${year}_formulas_opt.tsv`)) {
      const [name, first] = latexmlRoot(mathml);
      if (!spellings.has(name)) continue;
      const latex = unescaped(formulas.get(id));
      const { root, outer } = ourReading(latex);
      let expected = spellings.get(name);
      let score = scores.direct;
      if (alsoUnwritten.has(name) && !expected.some((sign) => outer?.includes(sign))) {
        expected = spellings.get(first);
        if (name !== 'and' || !relations.has(expected?.[0])) continue;
        score = scores.chains;
      }
      score.all++;
      if (expected.includes(root)) score.agreed++;
      else disagreements.push(`${score === scores.chains ? 'chain' : name}\t${root}\t${latex}`);
    }
  }
  console.log(scores, `\nLaTeXML\tours\tformula\n${disagreements.sort().join('\n')}`);
  expect(scores.direct.all).toBeGreaterThan(750);
  expect(scores.direct.agreed / scores.direct.all).toBeGreaterThanOrEqual(0.95);
});
