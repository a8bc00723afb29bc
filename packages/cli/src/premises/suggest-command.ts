import { InputError } from '@mathlens/core/errors';
import type { PremiseIndex, PremiseQuery } from '@mathlens/premises/finder';
import { Option, type Command } from 'commander';
import { withEngineOptions } from '../options/model.ts';
import { printLine } from '../printing.ts';
import { printJsonLines, sourceOf, standardInput } from './json-lines.ts';
import {
  positiveInteger,
  rerankingOf,
  withRerankOptions,
  type RerankFlags,
} from './rerank-options.ts';

interface Options extends RerankFlags {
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
  mathlens premises suggest --index book-index --queries queries.jsonl --top 20
  mathlens premises suggest --index book-index --for thm:main --rerank random-1.safetensors`;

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
  const stated = format === 'text' ? notices.slice(0, alreadyStated.length) : [];
  if (stated.length > 0) await printLine(`${stated.join('\n')}\n`);
  for (const notice of notices.slice(stated.length)) console.error(notice);
  if (format === 'json') await printLine(JSON.stringify(suggestions));
  else if (suggestions.length > 0) await printLine(suggestionsText(suggestions));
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
  if (options.rerank === undefined && (options.engine ?? options.threads) !== undefined)
    throw new InputError('--engine and --threads are for a reranking model. Give --rerank too.');
}

async function suggest(
  text: string | undefined,
  options: Options,
  command: Command,
): Promise<void> {
  checkArguments(text, options, command);
  const { answerQueries, readIndex } = await import('@mathlens/premises/finder');
  const index = await readIndex(options.index);
  const { queries, before, top, format } = options;
  const rerank = await rerankingOf(options);
  try {
    if (queries !== undefined) {
      await printJsonLines(answerQueries(index, sourceOf(queries), { top, rerank }), 'queries');
    } else {
      const conjecture = text === '-' ? await conjectureFromInput() : text;
      await printAnswer(index, { text: conjecture, id: options.for, before, top, rerank }, format);
    }
  } finally {
    await rerank?.model.release();
  }
}

export function addSuggestCommand(premises: Command): void {
  const command = premises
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
    );
  withEngineOptions(withRerankOptions(command)).addHelpText('after', suggestHelp).action(suggest);
}
