import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { Command } from 'commander';
import { asOption, fieldsOption, sayingOmissions } from '../options/format.ts';
import { printLine, stderrProgress } from '../printing.ts';

interface Options {
  as?: FormulaFormat;
  fields?: string[];
  macros?: string;
  keepMacros?: boolean;
}

const help = `
Reads CSV, TSV, Excel, JSON, JSON Lines, Parquet and XML with a formula or text column; LaTeX, HTML,
Markdown, Quarto, R Markdown, notebooks, reStructuredText, Org, MediaWiki's text and dumps; CoNLL-U
and plain lines. They may lie in folders, zip, tar, gzip and bzip2. LaTeX is read with the files
that it includes. A document's macros are written out, so that each line stands by itself.

Examples:
  mathlens formulas paper.tex notes/
  mathlens formulas --fields task,model_says answers.jsonl
  mathlens formulas --as lines no-header.csv
  mathlens formulas latex_representation_v3.zip > formulas.txt`;

async function printFormulas(
  paths: string[],
  { as, fields, macros, keepMacros }: Options,
): Promise<void> {
  const { readDistinctFormulas } = await import('@mathlens/corpus');
  let unclosed = 0;
  const batches = readDistinctFormulas(paths, {
    as,
    // On a terminal, the formulas themselves show the progress.
    progress: process.stdout.isTTY ? undefined : stderrProgress(),
    fields,
    macros,
    expand: !keepMacros,
    ...sayingOmissions,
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
    .addOption(fieldsOption())
    .option('--macros <file>', 'further macro definitions to write out, or the preset proofwiki')
    .option('--keep-macros', "print a document's own macros as they are written")
    .addHelpText('after', help)
    .action(printFormulas);
}
