import { appendFileSync, cpSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { openCheckpoint } from '@mathlens/encoder';
import { readProbe, writeProbe } from '@mathlens/probe';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { serveHub } from '../../../test/loopback.ts';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { fetchInputs, openTreeReader, runExperiment } from '../src/index.ts';

const [first, second] = ['a'.repeat(40), 'b'.repeat(40)];
let main = first;
const endpoint = await serveHub(
  { [first]: fixture('tiny-bert'), [second]: fixture('tiny-roberta') },
  () => main,
);

function useHub(folder) {
  main = first;
  vi.stubEnv('HF_ENDPOINT', endpoint);
  vi.stubEnv('HF_HUB_OFFLINE', '');
  vi.stubEnv('HF_HOME', join(folder, 'hub'));
  vi.stubEnv('MATHLENS_CACHE', join(folder, 'store'));
}
afterEach(() => vi.unstubAllEnvs());

describe('fetch', () => {
  const experiment = `version: 1
data: { dataset: arqmath }
models:
  - { id: lab/gone, revision: v9 }
  - lab/tiny
  - { untrained: { blocks: 1 } }
  - { folder: ${JSON.stringify(fixture('tiny-bert'))}, tokenizer: lab/lender }
  - { id: lab/run, revisions: [main, ${first}] }
  - ${JSON.stringify(fixture('tiny-adapters/patterns'))}
premises:
  dataset: sample-library
  models: [{ model: pair-classifier, encoder: lab/pairs }]
`;

  test('goes on past a failure, and leaves all that the tasks need without the hub', async () => {
    const folder = folderWith({
      'experiment.yaml': experiment,
      'mirror/arqmath/latex_representation_v3.zip': '',
    });
    useHub(folder);
    vi.stubEnv('MATHLENS_DATA', join(folder, 'mirror'));
    const outcomes = await fetchInputs(folder);
    expect(outcomes).toEqual([
      { kind: 'data set', name: 'arqmath' },
      { kind: 'model', name: 'lab/gone@v9', failure: 'lab/gone has no revision v9.' },
      { kind: 'model', name: 'lab/tiny', commit: first },
      { kind: 'model', name: 'tiny-bert with the tokenizer of lab/lender' },
      { kind: 'model', name: 'lab/run@main', commit: first },
      { kind: 'model', name: `lab/run@${first}`, commit: first },
      { kind: 'model', name: 'patterns' },
      { kind: 'data set', name: 'sample-library' },
      { kind: 'model', name: 'lab/pairs', commit: first },
    ]);
    const lent = readdirSync(join(folder, 'hub/hub/models--lab--lender/snapshots', first));
    expect(lent).not.toContain('model.safetensors');
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect((await fetchInputs(folder)).toSpliced(1, 1)).toEqual(outcomes.toSpliced(1, 1));
  });

  test('takes a hub id or a data set', async () => {
    useHub(scratchFolder());
    vi.stubEnv('MATHLENS_DATA', join(scratchFolder(), 'absent'));
    expect(await fetchInputs('lab/tiny', { revision: second })).toMatchObject([{ commit: second }]);
    expect(await fetchInputs('math-se', { dataset: true })).toEqual([
      { kind: 'data set', name: 'math-se', failure: expect.stringContaining('MATHLENS_DATA') },
    ]);
    await expect(fetchInputs('sample', { revision: 'v1' })).rejects.toThrow('has no revisions');
  });
});

describe("a probe's model", () => {
  const trained = scratchFolder(afterAll);
  const settings = {
    version: 1,
    data: { dataset: 'sample', train: 8, dev: 2, test: 2, maxTokens: 6 },
    layers: [1],
    seeds: [1],
    probe: { rank: 2, maxEpochs: 1 },
    controls: false,
  };
  beforeAll(async () => {
    useHub(trained);
    for (const name of ['own', 'borrower', 'lender'])
      cpSync(fixture('tiny-bert'), join(trained, name), { recursive: true });
    const run = (out, models) =>
      runExperiment(
        { ...settings, models },
        { base: trained, out: join(trained, out), threads: 1 },
      );
    await run('one', [{ id: 'lab/tiny', tokenizer: 'lab/lender', name: 'hubbed' }]);
    await run('two', ['./own', { folder: 'borrower', tokenizer: './lender' }]);
  });

  /** A copy of the results and their models, and a way to name what is in it. */
  function copy() {
    const folder = scratchFolder();
    cpSync(trained, folder, { recursive: true, verbatimSymlinks: true });
    useHub(folder);
    return (...path) => join(folder, ...path);
  }
  const nameOf = async (...args) => (await openTreeReader(...args)).model.name;
  const tree = (tokens) => ({ tokens, heads: tokens.map((_, at) => at) });
  async function distancesOf(reader, tokens = ['x', '+', 'y']) {
    const { distances } = await reader.read(tree(tokens));
    await reader.release();
    return distances;
  }

  test('is never another than the one asked for', async () => {
    const at = copy();
    for (const path of [at('one'), at('one/probes/hubbed/layer-1')]) {
      for (const model of [undefined, 'hubbed', 'lab/tiny'])
        expect(await nameOf(path, { model })).toBe('lab/tiny');
      for (const model of ['lab/other', at('own')])
        await expect(openTreeReader(path, { model })).rejects.toThrow(
          `not ${path === at('one') ? 'exactly' : `of ${model}`}`,
        );
    }
    await expect(openTreeReader(at('two'))).rejects.toThrow('has probes of own, borrower. Choose');
  });

  test('is found among several after it has moved, and so is its tokenizer', async () => {
    const at = copy();
    for (const name of ['own', 'borrower', 'lender']) renameSync(at(name), at(`${name}-moved`));
    appendFileSync(at('borrower-moved/tokenizer.json'), '\n');
    const model = at('borrower-moved');
    await expect(openTreeReader(at('two'), { model })).rejects.toThrow('folder with --tokenizer');
    expect(await nameOf(at('two'), { model, tokenizer: at('lender-moved') })).toBe('borrower');
    await expect(openTreeReader(at('two'), { model: fixture('tiny-roberta') })).rejects.toThrow(
      'not exactly one of them',
    );
  });

  test('lends its twin a tokenizer, which must not have changed either', async () => {
    const at = copy();
    const twin = at('two/probes/own_untrained/layer-1/seed-1.safetensors');
    const checkpoint = await openCheckpoint({ folder: at('own'), randomWeights: 0 });
    await writeProbe(twin, await readProbe(twin.replace('_untrained', '')), {
      model: JSON.stringify(await checkpoint.info()),
      source: JSON.stringify({ folder: '../own', randomWeights: 0 }),
      layer: '1',
    });
    expect((await openTreeReader(twin)).model.origin).toBe('untrained');
    appendFileSync(at('own/tokenizer.json'), '\n');
    await expect(openTreeReader(twin)).rejects.toThrow('Its files differ');
  });

  test("keeps the hub's tokenizer of its time when main moves on", async () => {
    const at = copy();
    const before = await distancesOf(await openTreeReader(at('one')));
    main = second;
    expect(await distancesOf(await openTreeReader(at('one')))).toEqual(before);
  });

  test('is refused once its borrowed tokenizer has changed, also by a reader that is open', async () => {
    const at = copy();
    const reader = await openTreeReader(at('two'), { model: 'borrower' });
    const { distances } = await reader.read(tree(['x', '+', 'y']));
    cpSync(fixture('tiny-roberta'), at('lender'), { recursive: true });
    const message = 'The tokenizer of lender is not the one';
    await expect(openTreeReader(at('two'), { model: 'borrower' })).rejects.toThrow(message);
    expect(await distancesOf(reader)).toEqual(distances);
    await expect(distancesOf(reader)).rejects.toThrow(message);
  });
});
