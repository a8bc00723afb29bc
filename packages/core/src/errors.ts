/**
 * A fault that the user can mend. Its message names the file, the place and the mend, and the
 * command line prints it without a stack trace.
 */
export class InputError extends Error {
  override name = 'InputError';
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether an error needs only its message: bad input, or a refusal by the operating system. */
export function isUsersFault(error: unknown): boolean {
  return error instanceof InputError || (error instanceof Error && 'syscall' in error);
}

/** Whether reading a stored file failed because it is not there, or is not what was written. */
export function isMissingOrDamaged(error: unknown): boolean {
  return error instanceof InputError || errorCode(error) === 'ENOENT';
}
