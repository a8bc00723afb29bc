import { join } from 'node:path';
import { writeAtomically } from '@mathlens/compute/files';
import { html, page } from './html.ts';
import { probingHtml, probingText } from './probing-section.ts';
import { probingRecords } from './probing-tables.ts';
import type { Results } from './results.ts';
import { csvText } from './table.ts';

export function reportHtml({ title, description, probing }: Results): string {
  return page(
    title,
    html`${description && html`<p>${description}</p>`} ${probing && probingHtml(probing)}`,
  );
}

/** The headline tables, for a terminal. */
export function reportText({ probing }: Results): string {
  return [probing && probingText(probing)].filter(Boolean).join('\n\n');
}

/** Writes `report.html` and the CSV tables into a folder. */
export async function writeReport(folder: string, results: Results): Promise<void> {
  const files = { ...(results.probing && probingRecords(results.probing)) };
  for (const [name, records] of Object.entries(files)) {
    await writeAtomically(join(folder, name), csvText(records));
  }
  await writeAtomically(join(folder, 'report.html'), reportHtml(results));
}
