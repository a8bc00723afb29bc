// An experiment's results as a record holds them: the scores and the settings, without the data.
import type { Results } from '@mathlens/report/results';

/** These quote formulas, statements or file names, or have an entry for each test formula. */
function withoutData(this: object, key: string, value: unknown): unknown {
  if (['explorer', 'examples', 'notices'].includes(key)) return undefined;
  if (key === 'macros' && 'statements' in this) return undefined;
  if (key === 'formulas' && 'runs' in this) return undefined;
  if (key === 'test' && 'corpus' in this) return undefined;
  return value;
}

export const recordedResults = (results: Results): Results =>
  JSON.parse(JSON.stringify(results, withoutData));
