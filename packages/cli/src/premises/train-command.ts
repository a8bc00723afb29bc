import { statSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import type { Command } from 'commander';
import { forceOption } from '../options/force.ts';
import { stderrProgress } from '../printing.ts';
import { encoderOf, withEncoderOptions, type EncoderFlags } from './encoder-option.ts';
import { libraryOf, withReadingOptions, type LibraryFlags } from './library-options.ts';

const trainHelp = `
A library is a root .tex file or a folder of LaTeX. It may also be JSON Lines, CSV or TSV with "id",
"text" and optionally "title" and "premises" (the ids that its proof uses), or TextGraphs' JSON.
Three have names: sample-library, which is built in, and ps-proofwiki and stacks, which are downloaded.

Examples:
  mathlens premises train --library book/main.tex --out my-index
  mathlens premises train --library lemmas.csv --out my-index
  mathlens premises train --library sample-library --out sample-index`;

interface TrainOptions extends LibraryFlags, EncoderFlags {
  out: string;
  force?: boolean;
}

async function train(options: TrainOptions): Promise<void> {
  if (statSync(options.out, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${options.out} is a file. Give --out a folder.`);
  }
  const { checkIndexFolder, trainIndex, trainIndexWithEncoder, writeIndex } =
    await import('@mathlens/premises/finder');
  checkIndexFolder(options.out, options);
  const library = await libraryOf(options);
  const [encoder, progress] = [await encoderOf(options), stderrProgress()];
  const index = encoder
    ? await trainIndexWithEncoder(library, encoder, { ...options, progress })
    : trainIndex(library, progress, options);
  await writeIndex(options.out, index, options);
  const citations = library.citations.flat().length;
  console.error(
    `Statements: ${library.statements.length}. Citations: ${citations}. Index: ${options.out}`,
  );
  if (!citations)
    console.error(
      `No statement lists "premises", so suggestions rest on the texts${library.ordered ? ' and their order' : ''} alone.`,
    );
}

export function addTrainCommand(premises: Command): void {
  const command = premises
    .command('train')
    .description('Learn from a library of statements, and write its index')
    .requiredOption(
      '--library <path...>',
      'files or folders, sample-library, ps-proofwiki or stacks',
    )
    .requiredOption('--out <folder>', 'where to write the index')
    .addOption(forceOption());
  withEncoderOptions(withReadingOptions(command)).addHelpText('after', trainHelp).action(train);
}
