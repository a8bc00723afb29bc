import { comparisonTable, controlTable } from './probing/control-tables.ts';
import { extraTables } from './probing/extra-tables.ts';
import {
  f1Note,
  pairedNote,
  premiseNotices,
  probingNotices,
  rankingNote,
  scoreNote,
  stepNote,
} from './notes.ts';
import type { PremiseResults } from './results/premise-results.ts';
import { f1Table, hasPairs, rankingTable } from './premises/premise-tables.ts';
import { layerTable, modelLabel } from './probing/probing-tables.ts';
import { selectivityNote, selectivityTable } from './probing/selectivity.ts';
import { stepTable } from './probing/training/training-tables.ts';
import { transferText } from './probing/transfer/transfer-text.ts';
import type { ProbingResults, Results } from './results/results.ts';
import { hasSteps } from './results/steps.ts';
import { upgraded } from './results/upgrade.ts';
import { tableText } from './html/table.ts';

export { summaryOf, type Summary } from './summary-text.ts';
export { scoreText } from './probing/transfer/transfer-text.ts';
export { evaluationText } from './premises/evaluation-text.ts';

function controlsText(results: ProbingResults): string[] {
  const { models, comparisons = [] } = results;
  const tables = models.flatMap((result) => {
    const { model, controls } = result;
    return [
      controls &&
        `Controls of ${modelLabel(model)}, with 95% intervals\n${tableText(controlTable(controls, results, false))}`,
      ...extraTables(result, results).map(
        ({ caption, table }) => `${caption}\n${tableText(table)}`,
      ),
    ].filter((table) => table !== undefined);
  });
  const selectivity = selectivityTable(results);
  if (selectivity.rows.length > 0) tables.push(`${tableText(selectivity)}\n${selectivityNote}`);
  // Over ten pairs of models would flood a terminal, so those are only in the report.
  if (comparisons.length === 0 || comparisons.length > 10) return tables;
  return [...tables, `${tableText(comparisonTable(results))}\n${pairedNote}`];
}

function probingText(results: ProbingResults): string {
  const tables = results.models.map(
    (model) =>
      `${modelLabel(model.model)} on ${results.corpus.title}\n${tableText(layerTable(model, results))}`,
  );
  const runs = results.models
    .filter(hasSteps)
    .map(
      (run) =>
        `${run.model.name} over training\n${tableText(stepTable(run, results))}\n${stepNote(run)}`,
    );
  const notes = [
    `${scoreNote(results)} * is best on dev. Layer 0 is the embedding output.`,
    ...probingNotices(results),
  ];
  return [
    ...runs,
    ...tables,
    ...controlsText(results),
    notes.join('\n'),
    ...transferText(results),
  ].join('\n\n');
}

function premisesText(results: PremiseResults): string {
  const ranks = rankingTable(results, 'all');
  const parts = [
    ...(hasPairs(results) ? [`${tableText(f1Table(results))}\n${f1Note(results)}`] : []),
    ...(ranks.rows.length ? [`${tableText(ranks)}\n${rankingNote(results, 'all')}`] : []),
    ...premiseNotices(results),
  ];
  return `Premise selection on ${results.library.title}\n${parts.join('\n\n')}`;
}

/** The headline tables, for a terminal. */
export function reportText(results: Results): string {
  const { probing, premises } = upgraded(results);
  return [probing && probingText(probing), premises && premisesText(premises)]
    .filter(Boolean)
    .join('\n\n');
}
