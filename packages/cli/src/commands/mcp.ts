import type { Command } from 'commander';
import { libraryTools, withLibraryTools, type LibraryToolFlags } from '../library-tools.ts';

const help = `
An agent starts this command, and speaks the Model Context Protocol to it on standard input and
output. Its tools are suggest_premises, look_up_statement and parse_formula. Without --index it has
only the last.

Example:
  mathlens mcp --index book-index --watch`;

async function serveAgent(options: LibraryToolFlags): Promise<void> {
  const { serveMcp } = await import('@mathlens/report/mcp');
  await serveMcp(await libraryTools(options));
  if (options.index === undefined) console.error('Without --index, only formulas are parsed.');
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('Let an agent ask for premises, look up statements and parse formulas');
  withLibraryTools(command).addHelpText('after', help).action(serveAgent);
}
