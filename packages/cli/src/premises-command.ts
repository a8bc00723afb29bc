import { existsSync, statSync } from 'node:fs';
import { InputError } from '@mathlens/core/errors';
import { libraryFormats, type LibraryFormat } from '@mathlens/corpus/formats';
import type { Library, Statement, Suggestion } from '@mathlens/premises/finder';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { asOption } from './format-option.ts';
import { printLine, stderrProgress } from './printing.ts';

const trainHelp = `
A library is JSON Lines, CSV or TSV with "id", "text" and optionally "title" and "premises" (the ids
that its proof uses), or TextGraphs' JSON. Two have names: sample-library, which is built in, and
ps-proofwiki, which is downloaded.

Examples:
  mathlens premises train --library lemmas.csv --out my-index
  mathlens premises train --library sample-library --out sample-index`;

const suggestHelp = `
Put the text in single quotes, or the shell will take its dollars for variables.

Example:
  mathlens premises suggest --index sample-index 'A group with $|G| = 7$ is abelian.'`;

interface TrainOptions {
  library: string[];
  as?: LibraryFormat;
  out: string;
  lenient?: boolean;
}

async function libraryOf({ library: paths, as, lenient }: TrainOptions): Promise<Library> {
  const { readLibrary, readPsProofWikiLibrary, sampleLibraryPath } =
    await import('@mathlens/premises/data');
  const names = (name: string, path: string): boolean => path === name && !existsSync(path);
  if (as && paths.some((path) => names('sample-library', path) || names('ps-proofwiki', path))) {
    throw new InputError('--as goes with your own files, and not with a library that has a name.');
  }
  if (paths.some((path) => names('ps-proofwiki', path))) {
    if (paths.length === 1) return readPsProofWikiLibrary(stderrProgress());
    throw new InputError('ps-proofwiki cannot be joined with other files. Name it alone.');
  }
  const faults: string[] = [];
  const library = await readLibrary(
    paths.map((path) => (names('sample-library', path) ? sampleLibraryPath : path)),
    { as, onFault: lenient ? (message) => faults.push(message) : undefined },
  );
  for (const fault of faults.slice(0, 10)) console.error(`Passed over: ${fault}`);
  if (faults.length > 10) console.error(`Passed over ${faults.length - 10} more.`);
  return library;
}

async function train(options: TrainOptions): Promise<void> {
  if (statSync(options.out, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${options.out} is a file. Give --out a folder.`);
  }
  const { trainIndex, writeIndex } = await import('@mathlens/premises/finder');
  const library = await libraryOf(options);
  await writeIndex(options.out, trainIndex(library, stderrProgress()));
  const citations = library.citations.flat().length;
  console.error(
    `Statements: ${library.statements.length}. Citations: ${citations}. Index: ${options.out}`,
  );
  if (!citations)
    console.error('No statement lists "premises", so suggestions rest on the texts alone.');
}

/** On one line, and with no control character for a terminal to obey. */
function clipped(text: string, length: number): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length > length
    ? `${characters.slice(0, length - 1).join('')}…`
    : characters.join('');
}

function heading({ id, title }: Statement): string {
  return clipped(title ? `${title} [${id}]` : `[${id}]`, 200);
}

function described(suggestion: Suggestion, position: number): string {
  const { score, text, why } = suggestion;
  const lines = [
    `${position + 1}. ${heading(suggestion)}  ${score.toFixed(3)}`,
    clipped(text, 280),
    ...why.citedBy.map((citer) => {
      const name = citer.title ? heading(citer) : `${heading(citer)} ${clipped(citer.text, 90)}`;
      return `Cited by ${name} (similarity ${citer.similarity.toFixed(2)})`;
    }),
  ];
  if (why.shares.length) lines.push(`Shares: ${why.shares.join(', ')}`);
  return lines.join('\n   ');
}

async function suggest(
  text: string,
  options: { index: string; top: number; format: string },
): Promise<void> {
  const { readIndex, suggestPremises } = await import('@mathlens/premises/finder');
  const index = await readIndex(options.index);
  const { readText } = await import('@mathlens/corpus/text');
  const conjecture =
    text === '-' ? await readText({ name: 'standard input', bytes: process.stdin }) : text;
  const suggestions = suggestPremises(index, conjecture, options.top);
  if (!suggestions.length)
    console.error('No other statement shares a word or a symbol with the conjecture.');
  if (options.format === 'json') await printLine(JSON.stringify(suggestions));
  else if (suggestions.length) await printLine(suggestions.map(described).join('\n\n'));
}

function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(value);
}

export function addPremisesCommand(program: Command): void {
  const premises = program
    .command('premises')
    .description('Find the known statements that a conjecture will need')
    .addHelpText(
      'after',
      `\nExample:\n  mathlens premises train --library sample-library --out sample-index\n  ${suggestHelp.split('\n  ').at(-1)}`,
    );
  premises
    .command('train')
    .description('Learn from a library of statements, and write its index')
    .requiredOption('--library <path...>', 'files or folders, sample-library or ps-proofwiki')
    .requiredOption('--out <folder>', 'where to write the index')
    .addOption(asOption(libraryFormats))
    .option('--lenient', 'only warn of empty texts, unclosed formulas and unknown premises')
    .addHelpText('after', trainHelp)
    .action(train);
  premises
    .command('suggest')
    .description('Print the likeliest premises of a conjecture, and why')
    .argument('<text>', 'the conjecture, with LaTeX between dollars; - for standard input')
    .requiredOption('--index <folder>', 'a folder that "premises train" wrote')
    .option('--top <count>', 'how many to print', positiveInteger, 10)
    .addOption(
      new Option('--format <format>', 'how to print them')
        .choices(['text', 'json'])
        .default('text'),
    )
    .addHelpText('after', suggestHelp)
    .action(suggest);
}
