import type { Command } from 'commander';
import { printLine } from '../printing.ts';
import { libraryOf, withReadingOptions, type LibraryFlags } from './library-options.ts';

const help = `
Prints a line of JSON for each statement, in reading order, with its id, text, title, kind, section,
file, line, premises and references. What was passed over is counted on standard error. The output
is a library too: read it with --ordered, and with --macros for the document's macros.

Examples:
  mathlens premises extract book/main.tex > statements.jsonl
  mathlens premises extract notes/ --environments keyfact,principle --list-passed-over
  mathlens premises extract stacks --preset naturalproofs`;

async function extract(paths: string[], flags: Omit<LibraryFlags, 'library'>): Promise<void> {
  const { statements, citations, references } = await libraryOf({ ...flags, library: paths });
  const ids = (positions: readonly number[] = []): string[] =>
    positions.map((position) => statements[position]!.id);
  for (const [at, statement] of statements.entries()) {
    const {
      id,
      text,
      title = null,
      kind = null,
      section = [],
      file = null,
      line = null,
    } = statement;
    const links = { premises: ids(citations[at]), references: ids(references?.[at]) };
    await printLine(JSON.stringify({ id, text, title, kind, section, file, line, ...links }));
  }
  console.error(`Statements: ${statements.length}. Citations: ${citations.flat().length}.`);
}

export function addExtractCommand(premises: Command): void {
  const command = premises
    .command('extract')
    .description('Print the statements of a LaTeX project, with their premises, as JSON Lines')
    .argument('<path...>', 'a root .tex file, a folder, or any other library');
  withReadingOptions(command).addHelpText('after', help).action(extract);
}
