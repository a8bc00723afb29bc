import { InputError } from '@mathlens/core/errors';
import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { Formula, WrittenFormula } from '@mathlens/encoder';
import { Option, type Command } from 'commander';
import { asOption, fieldsOption, sayingOmissions } from '../options/format.ts';
import { printLine } from '../printing.ts';

interface Options {
  as?: FormulaFormat;
  fields?: string[];
  macros?: string;
  input?: 'spaced' | 'written';
}

const help = `
These are the formulas of "mathlens embed" and of "mathlens probe --activations": all that parse, in
input order, with repeats and of any length. Each line is JSON with latex, tokens, the text for a
model to read, and each token's span in that text, counted in code points as in Python.

Example:
  mathlens tokens formulas.txt > tokens.jsonl`;

/** The text that a model reads, with spans in code points. */
function laidOut(formula: Formula): WrittenFormula {
  const lengthOf = (text: string): number => [...text].length;
  if ('text' in formula) {
    const { text, tokens, spans } = formula;
    const place = (unit: number): number => lengthOf(text.slice(0, unit));
    return { tokens, text, spans: spans.map(([start, end]) => [place(start), place(end)]) };
  }
  let end = -1;
  const spans = formula.map((token) => {
    const start = end + 1;
    end = start + lengthOf(token);
    return [start, end] as const;
  });
  return { tokens: formula, text: formula.join(' '), spans };
}

async function printTokens(paths: string[], { as, fields, macros, input }: Options): Promise<void> {
  const { streamOperatorTrees, tokenTree } = await import('@mathlens/corpus');
  const { formulaOf } = await import('@mathlens/experiment/formula-input');
  let [formulas, tokens, rejected] = [0, 0, 0];
  const trees = streamOperatorTrees(paths, {
    as,
    macros,
    fields,
    ...sayingOmissions,
    onRejected: () => rejected++,
  });
  for await (const tree of trees) {
    formulas++;
    tokens += tree.tokens.length;
    const formula = laidOut(formulaOf(tokenTree(tree), input));
    await printLine(JSON.stringify({ latex: tree.latex, ...formula }));
  }
  if (formulas === 0) throw new InputError(`No formula in ${paths.join(', ')} parses.`);
  const left = rejected > 0 ? ` Left out, because they do not parse: ${rejected}.` : '';
  console.error(`Formulas: ${formulas}. Tokens: ${tokens}.${left}`);
}

export function addTokensCommand(program: Command): void {
  program
    .command('tokens')
    .description('Print the formulas and tokens that the rows of a file of activations stand for')
    .argument('<path...>', 'files, folders or archives of formulas')
    .addOption(asOption(formulaFormats))
    .addOption(fieldsOption())
    .option('--macros <file>', 'macro definitions that the formulas use, or the preset proofwiki')
    .addOption(
      new Option(
        '--input <form>',
        'give tokens joined by spaces as the text, or the LaTeX (default: spaced)',
      ).choices(['spaced', 'written']),
    )
    .addHelpText('after', help)
    .action(printTokens);
}
