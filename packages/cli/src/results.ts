import { join, resolve } from 'node:path';
import { printLine } from './printing.ts';

/** Prints the headline tables of a finished experiment, and where its report is. */
export async function printResults(folder: string): Promise<void> {
  const { readResults } = await import('@mathlens/report/results');
  const { reportText } = await import('@mathlens/report/text');
  await printLine(reportText(await readResults(join(folder, 'results.json'))));
  await printLine(`\nReport: ${resolve(folder, 'report.html')}`);
}
