import { comparisonTable, controlTable } from './probing/control-tables.ts';
import { extraCaption, extraTable } from './probing/extra-tables.ts';
import {
  f1Note,
  pairedNote,
  premiseNotices,
  probingNotices,
  rankingNote,
  scoreNote,
} from './notes.ts';
import type { PremiseResults } from './results/premise-results.ts';
import { f1Table, rankingTable } from './premises/premise-tables.ts';
import { layerTable, modelLabel } from './probing/probing-tables.ts';
import type { ProbingResults, Results } from './results/results.ts';
import { tableText } from './html/table.ts';

function controlsText({ models, comparisons = [] }: ProbingResults): string[] {
  const tables = models.flatMap((result) => {
    const { model, controls, extraProbes } = result;
    return [
      controls &&
        `Controls of ${modelLabel(model)}, with 95% intervals\n${tableText(controlTable(controls, false))}`,
      extraProbes &&
        `${extraCaption(result, extraProbes)}\n${tableText(extraTable(result, extraProbes))}`,
    ].filter((table) => table !== undefined);
  });
  // More pairs than these are for the report.
  if (comparisons.length === 0 || comparisons.length > 10) return tables;
  return [...tables, `${tableText(comparisonTable(comparisons))}\n${pairedNote}`];
}

function probingText(results: ProbingResults): string {
  const tables = results.models.map(
    (model) =>
      `${modelLabel(model.model)} on ${results.corpus.title}\n${tableText(layerTable(model, results))}`,
  );
  const notes = [
    `${scoreNote(results)} * is best on dev. Layer 0 is the embedding output.`,
    ...probingNotices(results),
  ];
  return [...tables, ...controlsText(results), notes.join('\n')].join('\n\n');
}

function premisesText(results: PremiseResults): string {
  const ranks = rankingTable(results, 'all');
  return [
    `Premise selection on ${results.library.title}\n${tableText(f1Table(results))}\n${f1Note(results)}`,
    ...(ranks.rows.length ? [`${tableText(ranks)}\n${rankingNote(results, 'all')}`] : []),
    ...premiseNotices(results),
  ].join('\n\n');
}

/** The headline tables, for a terminal. */
export function reportText({ probing, premises }: Results): string {
  return [probing && probingText(probing), premises && premisesText(premises)]
    .filter(Boolean)
    .join('\n\n');
}
