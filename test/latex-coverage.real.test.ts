import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readDistinctFormulas } from '@mathlens/corpus';
import { LatexError, operatorTree, treeDistances } from '@mathlens/latex';
import { expect, test } from 'vitest';
import { inRange } from './latex-range.ts';

const folder = join(process.env.MATHLENS_DATA ?? '', 'math-se');

/** All that may lie between tokens, listed apart from the parser's own tables. */
const braces = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}`;
const layout = new RegExp(
  [
    String.raw`\\(?:label|tag|color|textcolor|[hvm]space|[hv]?phantom|require|uproot|leftroot|cline)\s*\*?\s*(?:${braces}|\\[a-zA-Z]+|\S)`,
    String.raw`\\rule(?:\[[^\]]*\])?${braces}${braces}|\\bbox\s*(?:\[[^\]]*\])?`,
    String.raw`\\(?:m?kern|[hm]skip|raise|lower)\s*\{?-?[\d.]+\s*[a-z]{2}\}?`,
    String.raw`\\(?:q?quad|(?:en|thin|med|thick|negthin)?space|enskip|(?:display|text|(?:script)+)style|(?:no)?limits|nonumber|notag|h(?:dash)?line|hfill?|[bB]igg?[lrm]?|[tT]iny|small|scriptsize|normalsize|[lL]arge|LARGE|[hH]uge|(?:math)?strut|xspace|ensuremath)(?![a-zA-Z])`,
    String.raw`\\math(?:open|close)\s*\{\s*\}`,
    String.raw`\\[,:;!>/-]|\\(?=\s|$)|[\s~\p{Cf}\p{Default_Ignorable_Code_Point}]`,
  ].join('|'),
  'gu',
);

/** The text outside the tokens, less layout, the columns of arrays and the gaps between rows. */
function dropped({ latex, tokens }) {
  let rest = latex.slice(0, tokens[0].start);
  tokens.forEach(({ text, end }, index) => {
    let gap = latex.slice(end, tokens[index + 1]?.start);
    if (text.startsWith('\\begin'))
      gap = gap.replace(new RegExp(`^\\s*(\\[.\\])?\\s*(${braces})?`), '');
    if (text === '\\\\') gap = gap.replace(/^\*?\s*\[[^\]]*\]/, '');
    rest += ` ${gap}`;
  });
  return rest.replace(layout, '');
}

test('98% of the math-se formulas of 3 to 64 tokens parse, with nothing dropped', async ({
  skip,
}) => {
  skip(!existsSync(folder), 'MATHLENS_DATA has no math-se folder');
  const counts = { all: 0, parsed: 0, withUnknownCommands: 0, withDefinitions: 0 };
  const rejected = {};
  const losses = [];
  for await (const batch of readDistinctFormulas([folder])) {
    for (const latex of batch.filter(inRange)) {
      counts.all++;
      let tree;
      try {
        tree = operatorTree(latex);
      } catch (error) {
        if (!(error instanceof LatexError)) throw error;
        rejected[error.reason] = (rejected[error.reason] ?? 0) + 1;
        continue;
      }
      treeDistances(tree.heads);
      counts.parsed++;
      if (tree.unknownCommands.length > 0) counts.withUnknownCommands++;
      if (/\\((re)?newcommand|def|let|DeclareMathOperator)\b/.test(latex)) counts.withDefinitions++;
      else if (dropped(tree)) losses.push(latex);
    }
  }
  console.log(counts, rejected);
  expect(losses).toEqual([]);
  expect(counts.all).toBeGreaterThan(100_000);
  expect(counts.parsed / counts.all).toBeGreaterThanOrEqual(0.98);
});
