import { join } from 'node:path';
import { writeAtomically } from '@mathlens/compute/files';
import { controlRecords } from './control-tables.ts';
import { extraRecords } from './extra-tables.ts';
import { html, page } from './html.ts';
import { premisesHtml, premisesText } from './premise-section.ts';
import { premiseRecords } from './premise-tables.ts';
import { probingHtml, probingText } from './probing-section.ts';
import { probingRecords } from './probing-tables.ts';
import type { Results } from './results.ts';
import { csvText } from './table.ts';

export function reportHtml({ title, description, probing, premises }: Results): string {
  return page(
    title,
    html`${description && html`<p>${description}</p>`} ${probing && probingHtml(probing)}
    ${premises && premisesHtml(premises)}`,
  );
}

/** The headline tables, for a terminal. */
export function reportText({ probing, premises }: Results): string {
  return [probing && probingText(probing), premises && premisesText(premises)]
    .filter(Boolean)
    .join('\n\n');
}

/** Writes `report.html` and the CSV tables into a folder. */
export async function writeReport(folder: string, results: Results): Promise<void> {
  const files = {
    ...(results.probing && {
      ...probingRecords(results.probing),
      ...controlRecords(results.probing),
      ...extraRecords(results.probing),
    }),
    ...(results.premises && premiseRecords(results.premises)),
  };
  for (const [name, records] of Object.entries(files)) {
    await writeAtomically(join(folder, name), csvText(records));
  }
  await writeAtomically(join(folder, 'report.html'), reportHtml(results));
}
