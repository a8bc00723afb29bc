// A file of questions goes in, and a line of JSON comes out for each.
import { InputError } from '@mathlens/core/errors';
import type { TextSource } from '@mathlens/corpus/text';
import { printLine } from '../printing.ts';

export const standardInput = (): TextSource => ({ name: 'standard input', bytes: process.stdin });

export const sourceOf = (path: string): TextSource => (path === '-' ? standardInput() : path);

/** Prints every answer, and then fails if any has an `error`. `plural` names the questions. */
export async function printJsonLines(
  answers: AsyncIterable<{ id: unknown; error?: string }>,
  plural: string,
): Promise<void> {
  let [asked, failed] = [0, 0];
  for await (const answer of answers) {
    asked++;
    if (answer.error && ++failed <= 10) console.error(answer.error);
    await printLine(JSON.stringify(answer));
  }
  if (failed > 0)
    throw new InputError(`${failed} of ${asked} ${plural} have an "error" in place of an answer.`);
}
