import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveNxCache } from './loopback.ts';
import { copyWorkspace, sampleFormulas } from './workspace.ts';

function checkout() {
  const workspace = copyWorkspace();
  workspace.write('pipelines/own/formulas.txt', sampleFormulas.slice(0, 70).join('\n'));
  const withRank = (rank) =>
    workspace.write(
      'pipelines/own/experiment.yaml',
      `version: 1
data: { formulas: formulas.txt }
models: [{ untrained: { blocks: 1, width: 16 } }]
layers: [1]
seeds: [1]
controls: false
probe: { rank: ${rank}, maxEpochs: 1 }`,
    );
  withRank(4);
  const results = () => workspace.read('pipelines/own/out/results.json');
  return { ...workspace, withRank, results, store: join(workspace.folder, '.store') };
}

/** Each shard with the time at which it was written. */
const shardsIn = (store) =>
  readdirSync(store, { recursive: true })
    .filter((path) => /layer-\d+\.safetensors$/.test(path))
    .map((path) => [path, statSync(join(store, path)).mtimeMs]);

test(
  'a second checkout gets its results from the remote cache, and the embeddings when it needs them',
  { timeout: 400_000 },
  async () => {
    const remote = await serveNxCache();
    const [first, second] = [checkout(), checkout()];
    async function ran({ launch }, env) {
      const { status, log, ran } = await launch('own', { ...remote, ...env });
      expect(status, log).toBe(0);
      return ran;
    }
    const probing = ['aggregate', 'probe-untrained-layer-1', 'report'];
    expect(await ran(first)).toContain('embed-untrained');
    expect([await ran(second), second.results(), existsSync(second.store)]).toEqual([
      [],
      first.results(),
      false,
    ]);

    const shared = shardsIn(first.store);
    second.withRank(5);
    expect(await ran(second, { MATHLENS_CACHE: first.store })).toEqual(probing);
    expect([shardsIn(first.store), existsSync(second.store)]).toEqual([shared, false]);

    second.withRank(6);
    expect(await ran(second)).toEqual(probing);
    expect(shardsIn(second.store).map(([path]) => path)).toEqual(shared.map(([path]) => path));
    first.withRank(6);
    expect([await ran(first), first.results()]).toEqual([[], second.results()]);
  },
);
