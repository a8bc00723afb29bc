import { join } from 'node:path';
import { replaceFiles, type OverwriteOptions } from '@mathlens/core/overwriting';
import { explorerScript } from './html/assets.ts';
import { controlRecords } from './probing/control-tables.ts';
import { exhibitFiles } from './html/exhibit-files.ts';
import { explorerData, explorerHtml } from './probing/explorer-section.ts';
import { extraRecords } from './probing/extra-tables.ts';
import { formulaRecords } from './probing/formula-records.ts';
import { selectivityRecords } from './probing/selectivity.ts';
import { findingsOf } from './findings.ts';
import { html, type Exhibit, type Html } from './html/html.ts';
import { premiseNotices, probingNotices } from './notes.ts';
import { page } from './html/page.ts';
import { premisesHtml } from './premises/premise-section.ts';
import { premiseRecords } from './premises/premise-tables.ts';
import { controlsHtml } from './probing/control-section.ts';
import { probingHtml } from './probing/probing-section.ts';
import { probingRecords } from './probing/probing-tables.ts';
import { trainingHtml } from './probing/training/training-section.ts';
import { transferHtml } from './probing/transfer/transfer-section.ts';
import { transferRecords } from './probing/transfer/transfer-tables.ts';
import type { Results } from './results/results.ts';
import { upgraded } from './results/upgrade.ts';
import { runHtml } from './run-section.ts';
import { csvText } from './html/table-formats.ts';

function findingsHtml(results: Results): Html {
  const { probing, premises } = results;
  const notices = [
    ...(probing ? probingNotices(probing) : []),
    ...(premises ? premiseNotices(premises) : []),
  ];
  return html`<ul class="findings">
      ${findingsOf(results).map(([claim, evidence]) => html`<li><strong>${claim}</strong> ${evidence}</li>`)}
    </ul>
    ${notices.map((text) => html`<p class="notice">${text}</p>`)}`;
}

function compose(results: Results): { text: string; exhibits: readonly Exhibit[] } {
  const { title, description, probing, premises } = results;
  const data = probing && explorerData(probing);
  const all: [id: string, heading: string, content: Html | undefined][] = [
    ['findings', 'Findings', findingsHtml(results)],
    ['training', 'Operator trees over training', probing && trainingHtml(probing, premises)],
    ['layers', 'Operator trees in each layer', probing && probingHtml(probing)],
    ['margins', 'Controls and breakdowns', probing && controlsHtml(probing)],
    ['transfer', 'Further test sets', probing && transferHtml(probing)],
    ['explorer', 'Formula explorer', data && explorerHtml(data, probing)],
    ['premises', 'Premise selection', premises && premisesHtml(premises)],
    ['run', 'About this run', runHtml(results)],
  ];
  const sections = all.filter(([, , content]) => content);
  const body = html`${description && html`<p>${description}</p>`}
    <nav aria-label="Sections">
      <ul>
        ${sections.map(([id, heading]) => html`<li><a href="#${id}">${heading}</a></li>`)}
      </ul>
    </nav>
    ${sections.map(
      ([id, heading, content]) =>
        html`<section id="${id}">
          <h2>${heading}</h2>
          ${content}
        </section>`,
    )}`;
  const script = data && { code: explorerScript(), data };
  return { text: page(title, body, script), exhibits: body.exhibits ?? [] };
}

export function reportHtml(results: Results): string {
  return compose(upgraded(results)).text;
}

/** Writes `report.html`, the CSV files in full precision, `figures/` and `tables/` into a folder. */
export async function writeReport(
  folder: string,
  given: Results,
  options?: OverwriteOptions,
): Promise<void> {
  const results = upgraded(given);
  const files = {
    ...(results.probing && {
      ...probingRecords(results.probing),
      ...controlRecords(results.probing),
      ...formulaRecords(results.probing),
      ...selectivityRecords(results.probing),
      ...extraRecords(results.probing),
      ...transferRecords(results.probing),
    }),
    ...(results.premises && premiseRecords(results.premises)),
  };
  const tables = Object.entries(files).map(
    ([name, records]) => [join(folder, name), csvText(records)] as const,
  );
  const { text, exhibits } = compose(results);
  await replaceFiles(
    new Map([
      ...(await exhibitFiles(folder, exhibits)),
      ...tables,
      [join(folder, 'report.html'), text],
    ]),
    options,
  );
}
