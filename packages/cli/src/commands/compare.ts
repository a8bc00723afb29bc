import type { CompareOptions } from '@mathlens/report/compare';
import { InvalidArgumentError, type Command } from 'commander';
import { printLine } from '../printing.ts';

const help = `
The exit status is 1 if a figure moves by more than the tolerance, or is missing from NEW, or if
the runs differ in their data or their input settings.

With --significant, a figure fails only if the whole interval of its change lies beyond the
tolerance. The interval is paired by test formula, includes the variation between seeds, and is
corrected for the number of figures.

Examples:
  mathlens compare before/ after/ --significant
  mathlens compare spaced/ written/ --significant --allow-different
  mathlens compare before/results.json after/results.json --tolerance 0.005 --allow-better`;

function tolerance(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !(value >= 0))
    throw new InvalidArgumentError('Give a number such as 0.01.');
  return value;
}

async function compare(base: string, next: string, options: CompareOptions): Promise<void> {
  const { compareResults, comparisonMarkdown, readResultsAt } =
    await import('@mathlens/report/compare');
  const comparison = compareResults(await readResultsAt(base), await readResultsAt(next), options);
  await printLine(comparisonMarkdown(comparison));
  if (comparison.failed) process.exitCode = 1;
}

export function addCompareCommand(program: Command): void {
  program
    .command('compare')
    .description('Print the differences between two results as a Markdown table')
    .argument('<base>', 'a results.json, or its folder')
    .argument('<new>', 'the results to judge')
    .option('--tolerance <number>', 'how far a figure may move', tolerance, 0.01)
    .option('--allow-better', 'fail only on figures that fall')
    .option('--significant', 'fail only on changes that the test set and the seeds cannot explain')
    .option('--allow-different', 'judge runs on other data, or with other input settings')
    .addHelpText('after', help)
    .action(compare);
}
