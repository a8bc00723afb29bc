import { errorCode, errorMessage, isUsersFault } from '@mathlens/core/errors';
import { CommanderError } from 'commander';
import { createProgram } from './program.ts';

/** Runs the command line and returns its exit status. */
export async function run(args: string[]): Promise<number> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
    process.exit();
  });
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (!isUsersFault(error)) throw error;
    console.error(`mathlens: ${errorMessage(error)}`);
    return 1;
  }
}
