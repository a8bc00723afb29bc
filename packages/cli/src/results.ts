import { join, resolve } from 'node:path';
import { siameseModels } from '@mathlens/premises/names';
import type { Results } from '@mathlens/report/results';
import { printLine } from './printing.ts';

/** For each model that can score new texts, the weights of its first setting. */
async function usableWeights({ premises }: Results): Promise<string[]> {
  if (!premises) return [];
  const { outputs, slugOf } = await import('@mathlens/experiment/task');
  return premises.models
    .filter(({ model }) => siameseModels.some((kind) => kind === model))
    .flatMap(({ name, pairs }) =>
      pairs.slice(0, 1).map(({ setting }) => outputs.weights(slugOf(name), setting)),
    );
}

/** Prints the headline tables of a finished experiment, and where its models and its report are. */
export async function printResults(folder: string): Promise<void> {
  const { readResults } = await import('@mathlens/report/results');
  const { reportText } = await import('@mathlens/report/text');
  const results = await readResults(join(folder, 'results.json'));
  await printLine(reportText(results));
  const weights = await usableWeights(results);
  if (weights.length > 0)
    await printLine('\nWeights for "premises score --model" and "premises suggest --rerank":');
  for (const path of weights) await printLine(`  ${resolve(folder, path)}`);
  await printLine(`\nReport: ${resolve(folder, 'report.html')}`);
}
