// The entry point of `mathlens compare`.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { readResults, type Results } from './results.ts';

export { comparisonMarkdown } from './comparison-markdown.ts';
export {
  compareResults,
  type Change,
  type CompareOptions,
  type ResultsComparison,
} from './comparison.ts';

/** `path` is a `results.json`, its folder, or an experiment's folder. */
export function readResultsAt(path: string): Promise<Results> {
  const file = [path, join(path, 'results.json'), join(path, 'out', 'results.json')].find(
    (candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile(),
  );
  if (!file)
    throw new InputError(`${path} is no results.json, and holds none. Run the experiment first.`);
  return readResults(file);
}
