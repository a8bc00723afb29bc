// The sentences that let a caption be read without the page around it.
import { count } from '../html/table.ts';
import type { ProbingResults } from '../results/results.ts';
import { modelLabel } from './probing-tables.ts';
import { listed } from '../wording.ts';

export const uuasNote = 'UUAS is the share of operator-tree edges that a probe recovers.';
export const metricsNote =
  'UUAS is the share of operator-tree edges that a probe recovers, and DSpr the rank correlation of its distances with the tree’s.';
export const chainNote = 'The chain baseline links each token to the next.';
export const intervalNote = 'Brackets hold 95% intervals over test formulas.';

export const modelsOf = ({ models }: ProbingResults): string =>
  models.length > 3
    ? `${models.length} models`
    : listed(models.map(({ model }) => modelLabel(model)));

export function dataNote({ corpus, sample: { sizes, settings } }: ProbingResults): string {
  return `Data: ${corpus.title}, with ${count(sizes.train)} train, ${count(sizes.dev)} dev and ${count(sizes.test)} test formulas of ${settings.minTokens} to ${settings.maxTokens} tokens.`;
}

/** Names the models that did not run in float32, if any. */
export function arithmeticNotes({ models }: ProbingResults): string[] {
  const names = models.filter(({ model }) => model.arithmetic).map(({ model }) => model.name);
  if (names.length === 0) return [];
  const which = names.length > 1 && names.length === models.length ? 'every model' : listed(names);
  return [`The dense layers of ${which} ran in int8.`];
}

export function settingNote(results: ProbingResults): string {
  const { probe, seeds } = results;
  const over = seeds.length > 1 ? `averaged over ${seeds.length} seeds` : 'with one seed';
  const setting = `${dataNote(results)} Probes of rank ${probe.rank}, ${over}.`;
  return [setting, ...arithmeticNotes(results)].join(' ');
}

/** For a table of both scores with their spread over seeds, and the chain's. */
export function scoresNote(results: ProbingResults): string {
  const spread =
    results.seeds.length > 1 ? ' ± is the standard deviation over seeds, and no interval.' : '';
  return `${metricsNote} ${chainNote} ${settingNote(results)}${spread}`;
}

/** Results of the first release have no intervals for their layers. */
export const bandNote = ({ test }: ProbingResults): string =>
  test ? ' A band is the 95% interval over test formulas.' : '';
