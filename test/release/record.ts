// Records a release for test/release.test.ts. CHECKOUT is a clone at its commit, after `npm ci`:
//   node --import tsx test/release/record.ts CHECKOUT
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { conjectures, experiment, formula } from './inputs.ts';
import { surfaceOf } from './surface.ts';

const checkout = resolve(process.argv[2]!);
const commit = execFileSync('git', ['-C', checkout, 'rev-parse', '--short=7', 'HEAD']).toString();
const folder = fileURLToPath(new URL(`../fixtures/releases/${commit.trim()}`, import.meta.url));
const save = (name: string, content: unknown): void =>
  writeFileSync(join(folder, name), `${JSON.stringify(content, null, 1)}\n`);

function node(cwd: string, ...args: string[]): string {
  const env = { ...process.env, MATHLENS_CACHE: join(folder, 'store') };
  return execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
}
const mathlens = (...args: string[]): string =>
  node(folder, join(checkout, 'packages/cli/bin/mathlens.js'), ...args);

mkdirSync(folder, { recursive: true });
save('surface.json', await surfaceOf(checkout));

const run = `(await import('@mathlens/nx-plugin')).runExperiment(...JSON.parse(process.argv[1]))`;
const request = JSON.stringify([
  experiment,
  { base: folder, out: join(folder, 'run'), threads: 1 },
]);
node(checkout, '--import', 'tsx', '--input-type=module', '-e', `await ${run}`, request);
// The report is made from results.json, and is large.
for (const made of ['report.html', 'figures', 'tables'])
  rmSync(join(folder, 'run', made), { recursive: true });
mathlens('premises', 'train', '--library', 'sample-library', '--out', 'index');
cpSync(join(checkout, 'pipelines'), join(folder, 'pipelines'), {
  recursive: true,
  filter: (path) => !path.endsWith('/out'),
});

save('answers.json', {
  tree: JSON.parse(mathlens('tree', '--probe', 'run', '--format', 'json', formula)),
  suggestions: conjectures.map((text) =>
    JSON.parse(mathlens('premises', 'suggest', '--index', 'index', '--format', 'json', text)),
  ),
});
