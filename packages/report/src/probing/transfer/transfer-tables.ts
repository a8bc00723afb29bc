// The tables, records and notes of the further test sets, and of `mathlens score`.
import type { Figures, Interval } from '@mathlens/probe/scores';
import { withColumns, type Records } from '../../html/table-formats.ts';
import { count, type Table } from '../../html/table.ts';
import type { ProbingResults } from '../../results/results.ts';
import { hasSteps, nameWithStep } from '../../results/steps.ts';
import type { ScoredModel, TestSetInfo, TestSetResult } from '../../results/transfer.ts';
import { intervalColumns, withInterval } from '../control-tables.ts';

/** Models that read every formula share one row for the chain. Any other has its own, below it. */
export function transferTable(models: readonly ScoredModel[], { size }: TestSetInfo): Table {
  const cells = ({ uuas, dspr }: Figures<Interval>): string[] =>
    [uuas, dspr].map((interval) => withInterval(interval));
  const chainRow = (label: string, { chain }: ScoredModel): string[] => [
    label,
    '',
    ...cells(chain),
    '',
    '',
  ];
  const rows = models.flatMap((model) => {
    const { layer, formulas, scores, margin } = model;
    const margins = [margin.uuas, margin.dspr].map((interval) => withInterval(interval, '+'));
    const row = [nameWithStep(model), String(layer), ...cells(scores), ...margins];
    return formulas < size
      ? [row, chainRow(`chain baseline, on the ${count(formulas)} that it read`, model)]
      : [row];
  });
  const whole = models.find(({ formulas }) => formulas === size);
  return {
    header: ['Model', 'Layer', 'UUAS', 'DSpr', 'UUAS margin', 'DSpr margin'],
    rows: whole ? [...rows, chainRow('chain baseline', whole)] : rows,
  };
}

export const transferNote =
  'Brackets hold 95% intervals over the formulas. A margin is the model’s score less the chain’s, paired by formula.';

function seenNote(seen: TestSetInfo['seen']): string {
  if (!seen) return 'The probe may have been trained on some of them.';
  if (seen.train + seen.dev === 0) return 'None of those is in train or dev.';
  return `Left out: ${count(seen.train)} that are in train, and ${count(seen.dev)} in dev.`;
}

/** How the set was drawn, and what was left out of it. */
export function testSetNote({ size, settings, counts, seen, corpus }: TestSetInfo): string {
  const { minTokens, maxTokens } = settings;
  return [
    `Drawn: ${count(size)} of the corpus’s ${count(counts.usable)} distinct formulas of ${minTokens} to ${maxTokens} tokens.`,
    seenNote(seen),
    ...(corpus.modelWritten ? ['The formulas are model-written.'] : []),
  ].join(' ');
}

/** A set's table, with the sentences that go above and below it. */
export function testSetExhibit(
  set: TestSetResult,
  { models }: ProbingResults,
): { caption: string; table: Table; note: string } {
  const unscored = models
    .filter(({ model }) => !set.models.some(({ name }) => name === model.name))
    .map(({ model }) => `The activations ${model.name} have no rows for this corpus.`);
  return {
    caption: `Scores on the test set “${set.name}”, at the layer that is best on dev`,
    table: transferTable(set.models, set),
    note: [testSetNote(set), ...unscored].join(' '),
  };
}

/** The records of transfer.csv, in full precision. */
export function transferRecords({
  testSets = [],
  models,
}: ProbingResults): Record<string, Records> {
  const [first] = testSets;
  if (!first) return {};
  const recordOf = (set: TestSetResult, scored: Partial<ScoredModel>): object => ({
    model: scored.name,
    ...(models.some(hasSteps) && { step: scored.step ?? null }),
    layer: scored.layer,
    test_set: set.name,
    min_tokens: set.settings.minTokens,
    max_tokens: set.settings.maxTokens,
    formulas: scored.formulas,
    ...intervalColumns('', scored.scores),
    ...Object.fromEntries(
      Object.entries(intervalColumns('', scored.chain)).map(([key, cell]) => [
        `chain_${key}`,
        cell,
      ]),
    ),
    ...intervalColumns('margin_', scored.margin),
  });
  const records = testSets.flatMap((set) => set.models.map((scored) => recordOf(set, scored)));
  return { 'transfer.csv': withColumns(recordOf(first, {}), records) };
}
