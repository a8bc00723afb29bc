// `mathlens score`: a saved probe on other formulas.
import { formulaFormats, type FormulaFormat } from '@mathlens/corpus/formats';
import type { ScoreOptions } from '@mathlens/experiment';
import { Option, type Command } from 'commander';
import { asOption, fieldsOption, sayingOmissions } from '../options/format.ts';
import { wholeNumber, withEngineOptions, withProbeChoice } from '../options/model.ts';
import { printLine, stderrProgress } from '../printing.ts';

interface Options extends ScoreOptions {
  probe: string;
  formulas: string[];
  as?: FormulaFormat;
  fields?: string[];
  macros?: string;
  format: 'table' | 'json';
}

const help = `
The formulas that the probe was trained on, and its dev formulas, are left out and counted.
A folder of results gives the mean over its seeds, unless --seed chooses one.

Examples:
  mathlens score --probe results --formulas other-notes/
  mathlens score --probe results --formulas notes/ --min-tokens 31 --format json`;

async function score({
  probe,
  formulas,
  as,
  fields,
  macros,
  format,
  ...options
}: Options): Promise<void> {
  const { scoreProbe } = await import('@mathlens/experiment');
  const { scoreText } = await import('@mathlens/report/text');
  const source = { paths: formulas, as, fields, macros };
  const found = await scoreProbe(probe, source, {
    ...options,
    progress: stderrProgress(),
    onNotice: sayingOmissions.onNotice,
  });
  if (!found.testSet.seen) {
    console.error(
      `Warning: ${probe} does not tell which formulas the probe was trained on, so none were left out, and the scores may be too high. That takes stages/trees.json of the run that trained it.`,
    );
  }
  await printLine(format === 'json' ? JSON.stringify(found) : scoreText(found));
}

export function addScoreCommand(program: Command): void {
  const command = program
    .command('score')
    .description('Score a trained probe on other formulas, beside the chain baseline')
    .requiredOption('--probe <path>', 'a folder of results, or one probe of it')
    .requiredOption('--formulas <path...>', 'files, folders or archives of formulas')
    .addOption(asOption(formulaFormats))
    .addOption(fieldsOption())
    .option('--macros <file>', 'macro definitions that the formulas use, or the preset proofwiki')
    .option('--min-tokens <n>', 'the shortest formula (default: 3)', wholeNumber)
    .option('--max-tokens <n>', 'the longest formula (default: 64)', wholeNumber)
    .option('--test <n>', 'the most formulas to score on (default: 10,000)', wholeNumber)
    .addOption(
      new Option('--format <format>', 'what to print').choices(['table', 'json']).default('table'),
    );
  withProbeChoice(command, 'the mean over all');
  withEngineOptions(command).addHelpText('after', help).action(score);
}
