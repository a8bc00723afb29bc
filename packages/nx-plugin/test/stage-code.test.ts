import { matchesGlob } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { codeOf } from '../src/stage-code.ts';

/** The workspace's files whose code is left in a stage once all that it never calls is shaken out. */
async function filesRunBy(module) {
  async function resolve(bundler, { path, resolveDir, kind, pluginData }) {
    if (pluginData || kind === 'entry-point') return undefined;
    if (!/^(\.|@mathlens)/.test(path)) return { external: true };
    return {
      path: (await bundler.resolve(path, { resolveDir, kind, pluginData: true })).path,
      sideEffects: false,
    };
  }
  const { metafile } = await build({
    entryPoints: [`packages/nx-plugin/src/stages/${module}.ts`],
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    platform: 'node',
    plugins: [
      {
        name: 'pure',
        setup: (bundler) => bundler.onResolve({ filter: /./ }, (found) => resolve(bundler, found)),
      },
    ],
  });
  return Object.entries(Object.values(metafile.outputs)[0].inputs)
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([file]) => file.replace('packages/', ''));
}

// Messages, checked downloads and the names of files. Those names are in a task's hash as its outputs.
const harmless = ['compute/src/errors.ts', 'corpus/src/download.ts', 'nx-plugin/src/task.ts'];
// Shards are made again only under the manifest's keys, which hash the graph and its input.
const remaking = ['encoder', 'nx-plugin/src/stages/embed.ts'];
const neural = { stage: 'train', settings: { training: {}, encoder: {} } };

test.each([
  ...[
    'sample',
    'parse',
    'embed',
    'choose',
    'pairs',
    'tokenize',
    'evaluate',
    'aggregate',
    'report',
  ].map((stage) => [stage, { stage }, []]),
  ['probe', { stage: 'probe' }, remaking],
  ['examine', { stage: 'examine' }, remaking],
  ['train-method', { stage: 'train', settings: {} }, []],
  ['train-neural', neural, []],
])('all the code that %s runs is among its inputs', async (module, task, excused) => {
  const { files, borrowed } = codeOf(task);
  const patterns = [...files, ...(borrowed ? [borrowed] : []), ...harmless, ...excused];
  const isInput = (file) =>
    patterns.some((entry) => matchesGlob(file, entry.includes('/') ? entry : `${entry}/src/**`));
  const run = await filesRunBy(module);
  expect(run).toContain(`nx-plugin/src/stages/${module}.ts`);
  expect(run.filter((file) => !isInput(file))).toEqual([]);
});
