// How `npm run docs` and `npm run record` end.
import { InputError } from '@mathlens/core/errors';

/** A mistake of the user's gets its message, without a stack trace. */
export async function runCommand(main: () => Promise<void>): Promise<void> {
  try {
    await main();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
