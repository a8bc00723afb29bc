import { statSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import type { Command } from 'commander';
import { forceOption } from '../force-option.ts';
import { stderrProgress } from '../printing.ts';
import { libraryOf, withReadingOptions, type LibraryFlags } from './library-options.ts';

const trainHelp = `
A library is JSON Lines, CSV or TSV with "id", "text" and optionally "title" and "premises" (the ids
that its proof uses), or TextGraphs' JSON. Two have names: sample-library, which is built in, and
ps-proofwiki, which is downloaded.

Examples:
  mathlens premises train --library lemmas.csv --out my-index
  mathlens premises train --library sample-library --out sample-index`;

interface TrainOptions extends LibraryFlags {
  out: string;
  force?: boolean;
}

async function train(options: TrainOptions): Promise<void> {
  if (statSync(options.out, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${options.out} is a file. Give --out a folder.`);
  }
  const { checkIndexFolder, trainIndex, writeIndex } = await import('@mathlens/premises/finder');
  checkIndexFolder(options.out, options);
  const library = await libraryOf(options);
  await writeIndex(options.out, trainIndex(library, stderrProgress()), options);
  const citations = library.citations.flat().length;
  console.error(
    `Statements: ${library.statements.length}. Citations: ${citations}. Index: ${options.out}`,
  );
  if (!citations)
    console.error('No statement lists "premises", so suggestions rest on the texts alone.');
}

export function addTrainCommand(premises: Command): void {
  const command = premises
    .command('train')
    .description('Learn from a library of statements, and write its index')
    .requiredOption('--library <path...>', 'files or folders, sample-library or ps-proofwiki')
    .requiredOption('--out <folder>', 'where to write the index')
    .addOption(forceOption());
  withReadingOptions(command).addHelpText('after', trainHelp).action(train);
}
