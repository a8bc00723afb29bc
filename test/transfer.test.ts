// Further test sets and `mathlens score`, all in this process.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { embed, openCheckpoint } from '@mathlens/encoder';
import { listStore, runExperiment, scoreProbe } from '@mathlens/experiment';
import { planExperiment } from '@mathlens/experiment/plan';
import { operatorTree } from '@mathlens/latex';
import { minimumSpanningTree, predictDistances, readProbe } from '@mathlens/probe';
import { readResults } from '@mathlens/report';
import { fromCSV } from 'arquero';
import { afterAll, expect, test, vi } from 'vitest';
import { createProgram } from '../packages/cli/src/program.ts';
import { checkExperiment } from '../packages/experiment/src/schema/experiment.ts';
import { findingsOf } from '../packages/report/src/findings.ts';
import { fixture, scratchFolder } from './scratch.ts';
import { sampleFormulas } from './workspace.ts';

const base = scratchFolder(afterAll);
vi.stubEnv('MATHLENS_CACHE', join(base, 'cache'));
afterAll(() => vi.unstubAllEnvs());
const [model, out] = [fixture('tiny-bert'), join(base, 'out')];
const read = (path) => readFileSync(join(out, path), 'utf8');

function saved(name, lines) {
  writeFileSync(join(base, name), lines.join('\n'));
  return join(base, name);
}

async function mathlens(...args) {
  const printed = { out: '', warnings: '' };
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed.out += text))),
    vi.spyOn(console, 'error').mockImplementation((text) => (printed.warnings += text)),
  ];
  await createProgram()
    .parseAsync([...args, '--threads', '1'], { from: 'user' })
    .finally(() => spies.forEach((spy) => spy.mockRestore()));
  return printed;
}

const tokensOf = (latex) => operatorTree(latex).tokens.map(({ text }) => text);
const own = sampleFormulas.slice(0, 200);
const formulas = saved('own.txt', own);
// Every formula of the first corpus again, in another spelling, and some new ones.
const respelt = own.map((latex) => `${latex} \\,`);
const other = saved('other.txt', [...respelt, ...sampleFormulas.slice(200, 230)]);
const vectors = join(base, 'vectors.safetensors');
const reading = ['--model', model, '--formulas', formulas];
await mathlens('embed', ...reading, '--out', vectors, '--dtype', 'float16');
const terminal = await mathlens(
  ...['probe', ...reading, '--activations', vectors, '--layers', '1,2', '--seeds', '1,2'],
  ...['--max-tokens', '12', '--rank', '4', '--max-epochs', '2', '--no-controls', '--out', out],
  ...['--test-formulas', other, '--test-tokens', '13-40'],
);
const { probing, experiment } = await readResults(join(out, 'results.json'));
const [onOther, onLong] = probing.testSets;
const sample = JSON.parse(read('stages/trees.json'));
const treesOf = (slug) => JSON.parse(read(`stages/test-set_${slug}/test-set.json`)).trees;
const keys = (trees) => trees.map(({ tokens }) => tokens.join(' '));

test('a set holds every formula of its lengths but those of train and dev, however they are spelt', () => {
  const seen = keys([...sample.train, ...sample.dev]);
  const unseen = (lines, least, most) =>
    [
      ...new Set(
        lines
          .map(tokensOf)
          .filter(({ length }) => length >= least && length <= most)
          .map((tokens) => tokens.join(' ')),
      ),
    ]
      .filter((key) => !seen.includes(key))
      .sort();
  expect(keys(treesOf('other-txt')).sort()).toEqual(unseen(sampleFormulas.slice(0, 230), 3, 12));
  expect(onOther.seen).toEqual({ train: sample.train.length, dev: sample.dev.length });
  expect(keys(treesOf('13-to-40-tokens')).sort()).toEqual(unseen(own, 13, 40));
  expect(onLong.size).toBeGreaterThan(30);
});

test('the scores are those of the saved probes and of the chain, counted edge by edge', async () => {
  const [trees, { layer, scores, chain, margin }] = [treesOf('13-to-40-tokens'), onLong.models[0]];
  expect(layer).toBe(probing.models[0].best.uuas.layer);
  const checkpoint = await openCheckpoint({ folder: model });
  const embedded = await embed(
    checkpoint,
    trees.map(({ tokens }) => tokens),
    { threads: 1 },
  );
  const examples = trees.map(({ heads }, at) => ({ heads, vectors: embedded[layer][at] }));
  const edges = trees.reduce((sum, { heads }) => sum + heads.length - 1, 0);
  let found = 0;
  for (const seed of [1, 2]) {
    const probe = await readProbe(
      join(out, `probes/tiny-bert/layer-${layer}/seed-${seed}.safetensors`),
    );
    for (const [at, distances] of (await predictDistances(probe, examples)).entries()) {
      const { heads } = trees[at];
      const isGold = ([a, b]) => heads[a] === b + 1 || heads[b] === a + 1;
      found += minimumSpanningTree(distances, heads.length).filter(isGold).length;
    }
  }
  const neighbours = trees.flatMap(({ heads }) =>
    heads.filter((head, at) => head > 0 && Math.abs(head - 1 - at) === 1),
  );
  expect(scores.uuas.value).toBeCloseTo(found / 2 / edges, 2);
  expect(chain.uuas.value).toBeCloseTo(neighbours.length / edges, 10);
  expect(margin.uuas.value).toBeCloseTo(scores.uuas.value - chain.uuas.value, 10);
  for (const { low, value, high } of [scores.uuas, scores.dspr, chain.uuas, margin.uuas])
    expect([low < value, value < high, high - low < 0.3]).toEqual([true, true, true]);
});

test('activations are scored on other lengths as their model is, and told that another corpus has no rows', () => {
  const [ofModel, ofFile] = onLong.models;
  expect(ofFile.scores.uuas.value).toBeCloseTo(ofModel.scores.uuas.value, 2);
  expect(ofFile.scores.dspr.value).toBeCloseTo(ofModel.scores.dspr.value, 3);
  expect(onOther.models.map(({ name }) => name)).toEqual(['tiny-bert']);
  expect(terminal.out).toMatch(/The activations vectors\S* have no rows for this corpus/);
});

test('the terminal, the page and transfer.csv show each set, and no path of the user', () => {
  const { scores, chain } = onLong.models[0];
  for (const text of [terminal.out, read('report.html')])
    expect(text).toMatch(/test set “other.txt”[^]*test set “13 to 40 tokens”[^]*chain baseline/);
  expect(read('report.html')).toContain(
    'On the test set “13 to 40 tokens”, the probe of tiny-bert scores clearly below the chain',
  );
  expect(fromCSV(read('transfer.csv')).objects()[1]).toMatchObject({
    ...{ model: 'tiny-bert', test_set: '13 to 40 tokens', formulas: onLong.size },
    ...{ uuas: scores.uuas.value, dspr_low: scores.dspr.low, chain_uuas: chain.uuas.value },
  });
  expect(read('results.json')).not.toContain(base);
  expect(checkExperiment(experiment).testSets[0].name).toBe('other.txt');
});

test('a finding says where DSpr gives another verdict than UUAS, and none from too few formulas', () => {
  function claimWith(changes) {
    const testSets = [{ ...onLong, models: [{ ...onLong.models[0], ...changes }] }];
    const models = probing.models.slice(0, 1);
    return findingsOf({ probing: { ...probing, models, testSets } }).at(-1)[0];
  }
  const uuas = { value: 0.02, low: 0.01, high: 0.03 };
  expect(claimWith({ margin: { ...onLong.models[0].margin, uuas } })).toContain(
    'beats the chain baseline in UUAS, and scores clearly below it in DSpr.',
  );
  expect(claimWith({ formulas: 2 })).toContain('too few formulas for a verdict');
});

const score = (...args) => mathlens('score', '--probe', out, '--model', 'tiny-bert', ...args);

test('score gives a saved probe the figures of the experiment', async () => {
  const args = ['--formulas', other, '--max-tokens', '12'];
  const { name, ...figures } = onOther.models[0];
  expect(JSON.parse((await score(...args, '--format', 'json')).out)).toMatchObject({
    ...figures,
    ...{ model: name, probes: 2, testSet: { seen: onOther.seen, size: onOther.size } },
  });
  expect((await score(...args, '--seed', '2', '--test', '20')).out).toMatch(
    /chain baseline +0\.\d+ \[[^]*Drawn: 20 of/,
  );
});

test("a probe whose formulas are gone, or another run's, is scored with a warning", async () => {
  const copy = join(base, 'copy');
  cpSync(out, copy, { recursive: true });
  const probe = join(copy, 'probes/tiny-bert/layer-1/seed-1.safetensors');
  const trees = join(copy, 'stages/trees.json');
  writeFileSync(trees, JSON.stringify({ ...sample, train: sample.train.slice(1) }));
  expect((await scoreProbe(probe, { paths: [other] }, { test: 5 })).testSet.seen).toBeNull();
  rmSync(trees);
  const { warnings } = await mathlens(
    'score',
    '--probe',
    probe,
    '--formulas',
    other,
    '--test',
    '5',
  );
  expect(warnings).toContain('the scores may be too high');
});

test('a probe of the first release is scored without its train formulas', async () => {
  const run = fixture('releases/5d8d6a4/run');
  const { train, test: unseen } = JSON.parse(readFileSync(join(run, 'stages/trees.json'), 'utf8'));
  const paths = [
    saved(
      'released.txt',
      [...train, ...unseen].map(({ latex }) => latex),
    ),
  ];
  const { testSet } = await scoreProbe(run, { paths }, { model });
  expect([testSet.seen.train, testSet.size]).toEqual([train.length, unseen.length]);
});

test('a formula that the model cannot read is left out for the chain too', async () => {
  const paths = [saved('long.txt', [...sampleFormulas.slice(200, 210), 'x+'.repeat(100) + 'y'])];
  const scored = await score('--formulas', ...paths, '--max-tokens', '300');
  expect(scored.out).toContain('chain baseline, on the 10 that it read');
});

test.each([
  [
    [
      saved(
        'seen.txt',
        sample.train.map(({ latex }) => latex),
      ),
    ],
    /all of its formulas .* are among/,
  ],
  [[other, '--min-tokens', '60'], /it has none of 60 to 64 tokens \(230 read; left out: too-short/],
  [[other, '--min-tokens', '70'], /Raise --max-tokens/],
  [[saved('huge.txt', ['x+'.repeat(100) + 'y']), '--max-tokens', '300'], /can read none/],
])('score says why it has nothing to score: %#', async (args, message) => {
  await expect(score('--formulas', ...args)).rejects.toThrow(message);
});

const least = { version: 1, data: { formulas }, models: [model] };

test.each([
  [[{ name: 'same' }], /another corpus .* or other limits/],
  [[{ minTokens: 70 }], /minTokens is above maxTokens/],
  [[{ dataset: 'sample', formulas }], /either dataset or formulas/],
  [[{ minTokens: 9, macros: 'macros.tex' }], /reads those of data/],
  [[{ formulas: 'a/notes' }, { formulas: 'b/notes' }], /testSets\[1\]: two test sets .* "notes"/],
])('a wrong test set is refused: %#', (testSets, message) => {
  expect(() => checkExperiment({ ...least, testSets })).toThrow(message);
});

test('a new set adds tasks, changes none before the summary, and scores no twin', async () => {
  const plan = (more) => planExperiment(checkExperiment({ ...least, ...more }), base);
  const [before, after] = [await plan(), await plan({ testSets: [{ dataset: 'sample' }] })];
  const isNew = ({ name }) => !before.some((task) => task.name === name);
  expect(after.filter(isNew).map(({ name }) => name)).toEqual([
    'sample-sample',
    'score-tiny-bert_on-sample',
  ]);
  expect(after.filter((task) => !isNew(task)).slice(0, -2)).toEqual(before.slice(0, -2));
  expect(after.at(-1).outputs).toContain('transfer.csv');
});

test('a set follows the input of the experiment, and keeps no vectors if told so', async () => {
  vi.stubEnv('MATHLENS_CACHE', join(base, 'emptied'));
  const data = { formulas, train: 30, dev: 10, test: 20 };
  const quick = { layers: [1], seeds: [1], probe: { rank: 4, maxEpochs: 1 }, controls: false };
  const settings = { input: 'written', pooling: 'last', keepEmbeddings: false };
  const folder = join(base, 'written');
  // With the same corpus and limits, the set is the sample's own test set.
  const testSets = [{ formulas }];
  await runExperiment({ ...least, data, ...quick, ...settings, testSets }, { out: folder });
  const found = (await readResults(join(folder, 'results.json'))).probing;
  const { uuas, dspr } = found.models[0].best;
  expect((await listStore()).filter(({ kind }) => kind === 'embeddings')).toEqual([]);
  for (const { scores } of [
    found.testSets[0].models[0],
    await scoreProbe(folder, { paths: [formulas] }, { test: 20 }),
  ]) {
    expect(scores.uuas.value).toBeCloseTo(uuas.mean, 2);
    expect(Math.abs(scores.dspr.value - dspr.mean)).toBeLessThan(0.002);
  }
});
