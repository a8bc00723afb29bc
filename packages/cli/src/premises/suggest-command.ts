import { InputError } from '@mathlens/core/errors';
import type { TextSource } from '@mathlens/corpus/text';
import type { PremiseIndex, PremiseQuery } from '@mathlens/premises/finder';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { printLine } from '../printing.ts';

interface Options {
  index: string;
  for?: string;
  before?: string;
  queries?: string;
  top: number;
  format: 'text' | 'json';
}

const suggestHelp = `
Put the text in single quotes, or the shell will take its dollars for variables. In an ordered
library only earlier statements are suggested, and a new one stands at the end.

A line of --queries is {"id": ID} for a statement of the library, or {"id", "text"} for a new one,
with "before" to place it. Each gets a line {"id", "suggestions"}. A query that cannot be answered
gets an "error" there, and the exit status is then 1.

Examples:
  mathlens premises suggest --index sample-index 'A group with $|G| = 7$ is abelian.'
  mathlens premises suggest --index sample-index --for lagrange
  mathlens premises suggest --index book-index --before thm:main - < lemma.tex
  mathlens premises suggest --index book-index --queries queries.jsonl --top 20`;

const standardInput = (): TextSource => ({ name: 'standard input', bytes: process.stdin });

/** A conjecture may take many lines, so only what is plainly a file of queries is refused. */
async function conjectureFromInput(): Promise<string> {
  const { readText } = await import('@mathlens/corpus/text');
  const text = await readText(standardInput());
  const lines = text.split('\n').filter((line) => line.trim());
  if (/^\s*\[?\s*\{\s*"\w+"\s*:/.test(text)) {
    throw new InputError(
      'Standard input holds JSON, and - reads the text of one conjecture. For JSON Lines, use --queries -.',
    );
  }
  if (lines.length > 1) {
    console.error(
      `Warning: the ${lines.length} lines of standard input are read as one conjecture. To ask about several, use --queries.`,
    );
  }
  return text;
}

async function printAnswer(
  index: PremiseIndex,
  query: PremiseQuery,
  format: string,
): Promise<void> {
  const { askPremises, suggestionsText } = await import('@mathlens/premises/finder');
  const { suggestions, alreadyStated, notices } = await askPremises(index, query);
  // That a statement exists is part of the answer. Other notices are warnings.
  if (format === 'text' && alreadyStated.length > 0) await printLine(`${notices.join('\n')}\n`);
  else for (const notice of notices) console.error(notice);
  if (format === 'json') await printLine(JSON.stringify(suggestions));
  else if (suggestions.length > 0) await printLine(suggestionsText(suggestions));
}

async function printAnswers(index: PremiseIndex, path: string, top: number): Promise<void> {
  const { answerQueries } = await import('@mathlens/premises/finder');
  let [asked, failed] = [0, 0];
  for await (const answer of answerQueries(index, path === '-' ? standardInput() : path, { top })) {
    asked++;
    if (answer.error && ++failed <= 10) console.error(answer.error);
    await printLine(JSON.stringify(answer));
  }
  if (failed > 0)
    throw new InputError(`${failed} of ${asked} queries have an "error" in place of an answer.`);
}

function checkArguments(text: string | undefined, options: Options, command: Command): void {
  const ways = { 'a text': text, '--for': options.for, '--queries': options.queries };
  const given = Object.entries(ways).flatMap(([name, value]) => (value === undefined ? [] : name));
  if (given.length === 0)
    throw new InputError('suggest needs the text of a conjecture, --for ID or --queries FILE.');
  if (given.length > 1) throw new InputError(`suggest got ${given.join(' and ')}. Give only one.`);
  if (options.before !== undefined && text === undefined) {
    const own = options.queries === undefined ? 'Its statement has a place' : 'Use "before" there';
    throw new InputError(`--before places a new text, and does not go with ${given[0]}. ${own}.`);
  }
  const wantsText = options.format === 'text' && command.getOptionValueSource('format') === 'cli';
  if (options.queries !== undefined && wantsText)
    throw new InputError('--queries prints JSON Lines. Leave --format out.');
}

async function suggest(
  text: string | undefined,
  options: Options,
  command: Command,
): Promise<void> {
  checkArguments(text, options, command);
  const { readIndex } = await import('@mathlens/premises/finder');
  const index = await readIndex(options.index);
  const { before, top } = options;
  if (options.queries !== undefined) return printAnswers(index, options.queries, top);
  const conjecture = text === '-' ? await conjectureFromInput() : text;
  await printAnswer(index, { text: conjecture, id: options.for, before, top }, options.format);
}

function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(value);
}

export function addSuggestCommand(premises: Command): void {
  premises
    .command('suggest')
    .description('Print the likeliest premises of a conjecture, and why')
    .argument('[text]', 'one conjecture, with LaTeX between dollars; - for standard input')
    .requiredOption('--index <folder>', 'a folder that "premises train" wrote')
    .option('--for <id>', 'ask for a statement of the library')
    .option('--before <id>', 'place the conjecture before this statement')
    .option('--queries <file>', 'answer each line of a JSON Lines file; - for standard input')
    .option('--top <count>', 'how many to print', positiveInteger, 10)
    .addOption(
      new Option('--format <format>', 'how to print them')
        .choices(['text', 'json'])
        .default('text'),
    )
    .addHelpText('after', suggestHelp)
    .action(suggest);
}
