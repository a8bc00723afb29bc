import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runExperiment } from '@mathlens/experiment';
import { vi } from 'vitest';
import { fixture } from './scratch.ts';
import { sampleFormulas } from './workspace.ts';

/** It would run in a page or a spreadsheet, or break a table, unless it is escaped. */
export const awkward = '=cmd|<script>alert(1)</script> & a_b %#{"$\\';
export const awkwardTail = String.raw`+\text{<script>\&a\_b}`;

/** Runs both pipelines in `folder` on tiny models, with awkward text wherever a user can put some. */
export async function awkwardRun(folder) {
  vi.stubEnv('MATHLENS_CACHE', join(folder, 'store'));
  const formulas = sampleFormulas.filter((line) => line.length < 30).slice(0, 100);
  writeFileSync(join(folder, 'formulas.txt'), formulas.map((one) => one + awkwardTail).join('\n'));
  const statements = readFileSync('datasets/sample-library/library.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((one) => ({ ...one, title: awkward, text: `<script>alert(2)</script> ${one.text}` }));
  writeFileSync(
    join(folder, 'library.jsonl'),
    statements.map((one) => JSON.stringify(one)).join('\n'),
  );
  const star = { model: 'star', width: 8, hidden: 4, maxTokens: 8, epochs: 2, ranking: false };
  const experiment = {
    version: 1,
    title: awkward,
    description: awkward,
    data: { formulas: 'formulas.txt' },
    models: [
      { folder: fixture('tiny-bert'), name: awkward },
      { folder: fixture('tiny-roberta'), name: 'second' },
    ],
    layers: [0, 2],
    seeds: [1, 2],
    probe: { rank: 4, maxEpochs: 1 },
    premises: { library: 'library.jsonl', models: [{ model: 'bm25', name: awkward }, star] },
  };
  const out = join(folder, 'out');
  await runExperiment(experiment, { base: folder, out, threads: 1 });
  return out;
}
