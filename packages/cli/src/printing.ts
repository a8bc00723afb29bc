import { once } from 'node:events';

export { stderrProgress } from '@mathlens/core/progress';

/** Writes a line to stdout, and waits while a slow reader catches up. */
export async function printLine(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}
