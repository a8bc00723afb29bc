import { Readable } from 'node:stream';
import { vi } from 'vitest';
import { createProgram } from '../src/program.ts';

/** Runs `mathlens premises` in this process. The caller restores the mocks. */
export async function premises(args, input = '') {
  const printed = { stdout: '', stderr: '' };
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)]));
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed.stdout += text)));
  vi.spyOn(console, 'error').mockImplementation((text) => (printed.stderr += text));
  const failure = await createProgram()
    .parseAsync(['premises', ...args], { from: 'user' })
    .then(
      () => undefined,
      ({ message }) => message,
    );
  return { ...printed, failure };
}
