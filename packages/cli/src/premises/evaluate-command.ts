import { InputError } from '@mathlens/core/errors';
import type { Library } from '@mathlens/premises/finder';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { printLine, stderrProgress } from '../printing.ts';
import { encoderOf, withEncoderOptions, type EncoderFlags } from './encoder-option.ts';
import { libraryOf, settingsOf, withReadingOptions, type LibraryFlags } from './library-options.ts';

const help = `
Trains a ranker without the latest statements, and asks it for each of them with only what came
before. A library with no order holds out statements at random.

Examples:
  mathlens premises evaluate --library book/main.tex
  mathlens premises evaluate --index my-index --hold-out 30% --format json`;

interface EvaluateFlags extends Partial<LibraryFlags>, EncoderFlags {
  index?: string;
  holdOut: number;
  format: string;
}

function share(text: string): number {
  const value = text.trim().endsWith('%') ? Number(text.trim().slice(0, -1)) / 100 : Number(text);
  if (value > 0 && value < 1) return value;
  throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.15 or 15%.');
}

async function namedLibrary(flags: EvaluateFlags): Promise<Library> {
  const { library, index } = flags;
  if (library && !index) return libraryOf({ ...flags, library });
  if (library || !index) throw new InputError('Give either --library or --index.');
  const [flag] = Object.entries(settingsOf(flags)).find(([, value]) => value !== undefined) ?? [];
  if (flag) throw new InputError(`--${flag} goes with --library. An index has been read already.`);
  return (await (await import('@mathlens/premises/finder')).readIndex(index)).space;
}

async function evaluate(flags: EvaluateFlags): Promise<void> {
  const { embedStatements, evaluateLibrary } = await import('@mathlens/premises');
  const [library, encoder] = [await namedLibrary(flags), await encoderOf(flags)];
  const progress = stderrProgress();
  const { embeddings } = encoder
    ? await embedStatements(library, encoder, { ...flags, progress })
    : library;
  const evaluation = evaluateLibrary({ ...library, embeddings }, { ...flags, progress });
  if (flags.format === 'json') return printLine(JSON.stringify(evaluation));
  const { evaluationText } = await import('@mathlens/report/text');
  await printLine(evaluationText(evaluation));
}

export function addEvaluateCommand(premises: Command): void {
  const command = premises
    .command('evaluate')
    .description('Measure how far the ranker can be trusted on a library')
    .option('--library <path...>', 'files or folders, sample-library, ps-proofwiki or stacks')
    .option(
      '--index <folder>',
      'the library of this index, with its sentence encoder if it has one',
    )
    .option('--hold-out <share>', 'the share of the statements to hold out', share, 0.15)
    .addOption(
      new Option('--format <format>', 'json also gives each question and its ranks')
        .choices(['text', 'json'])
        .default('text'),
    );
  withEncoderOptions(withReadingOptions(command)).addHelpText('after', help).action(evaluate);
}
