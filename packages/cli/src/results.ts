// Prints the results of a finished experiment, and where its models and its report are.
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

async function placesText(results: Results, folder: string): Promise<string> {
  const weights = (await usableWeights(results)).map((path) => `  ${resolve(folder, path)}`);
  const heading = 'Weights for "premises score --model" and "premises suggest --rerank":';
  const report = `Report: ${resolve(folder, 'report.html')}`;
  return [...(weights.length > 0 ? [heading, ...weights] : []), report].join('\n');
}

async function resultsIn(folder: string): Promise<Results> {
  const { readResults } = await import('@mathlens/report/results');
  return readResults(join(folder, 'results.json'));
}

/** The tables of each model's layers, controls and further test sets. */
export async function printResults(folder: string): Promise<void> {
  const { reportText } = await import('@mathlens/report/text');
  const results = await resultsIn(folder);
  await printLine(`${reportText(results)}\n\n${await placesText(results, folder)}`);
}

/** The findings and one table. A notice that the run has `said` is not repeated. */
export async function printSummary(folder: string, said?: ReadonlySet<string>): Promise<void> {
  const { summaryOf } = await import('@mathlens/report/text');
  const { summaryText } = await import('./terminal/summary-layout.ts');
  const results = await resultsIn(folder);
  const summary = summaryOf(results);
  const notes = summary.notes.filter((note) => !said?.has(note));
  const places = await placesText(results, folder);
  await printLine(summaryText({ ...summary, notes }, places, process.stdout));
}
