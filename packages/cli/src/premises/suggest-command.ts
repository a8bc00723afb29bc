import type { Statement, Suggestion } from '@mathlens/premises/finder';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { printLine } from '../printing.ts';

const suggestHelp = `
Put the text in single quotes, or the shell will take its dollars for variables.

Example:
  mathlens premises suggest --index sample-index 'A group with $|G| = 7$ is abelian.'`;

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

export function addSuggestCommand(premises: Command): void {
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
