import { errorCode, errorMessage, isUsersFault } from '@mathlens/compute/errors';
import { Command, CommanderError } from 'commander';
import { addCacheCommand } from './cache-command.ts';
import { addCompareCommand } from './compare-command.ts';
import { addEmbedCommand } from './embed-command.ts';
import { addEngineCommands } from './engine-commands.ts';
import { addFormulasCommand } from './formulas-command.ts';
import { addInitCommand } from './init-command.ts';
import { addParseCommand } from './parse-command.ts';
import { addPremisesCommand } from './premises-command.ts';
import { addProbeCommand } from './probe-command.ts';
import { addServeCommand } from './serve-command.ts';
import { addStartCommand } from './start-command.ts';
import { addSubmitCommand } from './submit-command.ts';
import { addTreeCommand } from './tree-command.ts';

/** Each command loads its packages only when it runs, which keeps the start quick. */
const commands: ((program: Command) => void)[] = [
  addStartCommand,
  addSubmitCommand,
  addInitCommand,
  addProbeCommand,
  addTreeCommand,
  addPremisesCommand,
  addServeCommand,
  addEmbedCommand,
  addFormulasCommand,
  addParseCommand,
  addCompareCommand,
  addCacheCommand,
  addEngineCommands,
];

/** Runs the command line and returns its exit status. */
export async function run(args: string[]): Promise<number> {
  const program = new Command('mathlens')
    .description('Find out which layers of an encoder hold the operator trees of formulas.')
    .exitOverride();
  for (const add of commands) add(program);
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
    process.exit();
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (!isUsersFault(error)) throw error;
    console.error(`mathlens: ${errorMessage(error)}`);
    return 1;
  }
}
