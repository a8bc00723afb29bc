import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { Command } from 'commander';
import { asOption } from './format-option.ts';
import { printLine, stderrProgress } from './printing.ts';

const help = `
Reads CSV, TSV, JSON, JSON Lines and Parquet with a formula or text column, posts and topics XML,
HTML, LaTeX, Markdown, CoNLL-U and plain lines, also in folders, zip, tar and gzip.

Examples:
  mathlens formulas paper.tex notes/
  mathlens formulas --as lines no-header.csv
  mathlens formulas latex_representation_v3.zip > formulas.txt`;

async function printFormulas(paths: string[], { as }: { as?: FormulaFormat }): Promise<void> {
  const { readDistinctFormulas } = await import('@mathlens/corpus');
  let unclosed = 0;
  const batches = readDistinctFormulas(paths, {
    as,
    // On a terminal, the formulas themselves show the progress.
    progress: process.stdout.isTTY ? undefined : stderrProgress(),
    onSkipped: (message) => console.error(`Skipped: ${message}`),
    onUnclosed: (count) => (unclosed += count),
  });
  for await (const formulas of batches) await printLine(formulas.join('\n'));
  if (unclosed > 0) console.error(`Math delimiters that were never closed: ${unclosed}.`);
}

export function addFormulasCommand(program: Command): void {
  program
    .command('formulas')
    .description('Print the distinct formulas of files, folders and archives, one a line')
    .argument('<path...>', 'files, folders or archives; - for standard input')
    .addOption(asOption(formulaFormats))
    .addHelpText('after', help)
    .action(printFormulas);
}
