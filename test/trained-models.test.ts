// The weights that an experiment writes, used on their own: from the library, the commands and the servers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runExperiment } from '@mathlens/experiment';
import { askPremises, readLibrary, trainIndex, writeIndex } from '@mathlens/premises';
import {
  openPairModel,
  pairModelFormat,
  readParameters,
  writeParameters,
} from '@mathlens/premises/neural';
import { serve } from '@mathlens/report/serve';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { printResults } from '../packages/cli/src/results.ts';
import { premises } from '../packages/cli/test/in-process.ts';
import { fixture, scratchFolder } from './scratch.ts';

const { raw } = String;
const folder = scratchFolder(afterAll);
const [out, indexFolder] = [join(folder, 'out'), join(folder, 'index')];
const json = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const weightsOf = (kind) => join(out, 'models', kind, 'random-1.safetensors');

// Written out, the library's macros would give other tokens than the models learnt.
const subjects = [raw`group $\ord{G}$`, raw`ring $\Hom(R, S)$`, raw`field $\R$ or $x^2$`];
const rows = Array.from({ length: 36 }, (_, at) => ({
  id: `s${at}`,
  text: `Each ${subjects[at % 3]} has ${'very '.repeat(at % 11)}property $${at}$.`,
  premises: at < 6 ? [] : [`s${at % 3}`, `s${3 + (at % 3)}`],
}));
writeFileSync(join(folder, 'library.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
writeFileSync(
  join(folder, 'macros.tex'),
  raw`\newcommand{\ord}[1]{|#1|} \DeclareMathOperator{\Hom}{Hom} \newcommand{\R}{K}`,
);
const kinds = ['star', 'single-attention', 'mathsum'];
const size = { width: 8, hidden: 4, maxTokens: 12, epochs: 2, batchSize: 16, learningRate: 0.03 };
vi.stubEnv('MATHLENS_CACHE', join(folder, 'cache'));
await runExperiment(
  {
    version: 1,
    premises: {
      library: 'library.jsonl',
      macros: 'macros.tex',
      ranking: false,
      models: kinds.map((model) => ({ model, ...size })),
    },
  },
  { base: folder, out, threads: 1 },
);
const index = trainIndex(
  await readLibrary([join(folder, 'library.jsonl')], { macros: join(folder, 'macros.tex') }),
);
await writeIndex(indexFolder, index);
const star = await openPairModel(weightsOf('star'));
afterAll(() => star.release());
afterEach(() => vi.restoreAllMocks());

/** Scores a run's test pairs from their texts, and checks them against what the run recorded. */
async function rescored(run, kind) {
  const model = await openPairModel(join(run, 'models', kind, 'random-1.safetensors'));
  onTestFinished(() => model.release());
  const { statements } = json(run, 'stages/premises/library.json');
  const scores = await model.score(
    json(run, 'stages/premises/pairs-random-1.json').test.map(({ conjecture, premise }) => ({
      conjecture: statements[conjecture].text,
      premise: statements[premise].text,
    })),
  );
  const recorded = json(run, `stages/premises/${kind}/scores-random-1.json`).scores.test;
  expect(Math.max(...recorded) - Math.min(...recorded)).toBeGreaterThan(1e-3);
  expect(scores.map(({ logOdds }) => logOdds)).toEqual(
    recorded.map((score) => expect.closeTo(score, 5)),
  );
  return { model, scores };
}

test.each(kinds)('%s gives the scores and the F1 of its experiment', async (kind) => {
  const { model, scores } = await rescored(out, kind);
  const { pairs } = json(out, 'results.json').premises.models.find(({ name }) => name === kind);
  expect([model.notices, scores[0].threshold]).toEqual([[], pairs[0].threshold]);
  const labels = json(out, 'stages/premises/pairs-random-1.json').test.map(({ label }) => label);
  const accepted = labels.filter((_, at) => scores[at].isPremise);
  const f1 =
    (2 * accepted.filter(Boolean).length) / (accepted.length + labels.filter(Boolean).length);
  expect(f1).toBeCloseTo(pairs[0].test.f1.value, 9);
});

test("the first release's file gives its scores, no verdict, and word of its tokens", async () => {
  const { model, scores } = await rescored(fixture('releases/5d8d6a4/run'), 'star');
  expect(scores[0]).toMatchObject({ isPremise: null, threshold: null });
  expect(model.notices).toEqual([expect.stringContaining('other tokens')]);
});

test('the end of an experiment names the weights', async () => {
  let printed = '';
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += text)));
  await printResults(out);
  for (const kind of kinds) expect(printed).toContain(weightsOf(kind));
});

test('a text that is cut, mostly unknown or blank is said to be', async () => {
  const [first, second] = await star.score([
    { conjecture: 'very '.repeat(20), premise: 'Each quick brown fox' },
    { conjecture: '?', premise: 'very '.repeat(12) },
  ]);
  expect(first.notices).toEqual([
    expect.stringMatching(/conjecture is cut.* 12 of its 20/),
    expect.stringMatching(/premise is mostly unknown.* 3 of the 4/),
  ]);
  expect(second.notices).toEqual([expect.stringContaining('conjecture has no word')]);
});

/** STAR's file, with other metadata or another format. */
async function rewritten(about, format = {}) {
  const path = join(scratchFolder(), 'model.safetensors');
  const file = await readParameters(weightsOf('star'), pairModelFormat);
  const changed = { ...file, about: { ...file.about, ...about } };
  await writeParameters(path, { ...pairModelFormat, ...format }, changed);
  return path;
}

test('a text longer than any in training is read up to maxTokens', async () => {
  const model = await openPairModel(
    await rewritten({ training: { ...size, heads: 4, maxTokens: 1e6 } }),
  );
  onTestFinished(() => model.release());
  const short = { conjecture: 'Each group', premise: 'Each ring' };
  const [long, beside] = await model.score([{ ...short, premise: 'very '.repeat(65) }, short]);
  expect(long.coverage.premise.read).toBe(65);
  expect(beside.logOdds).toBeCloseTo((await star.score([short]))[0].logOdds, 5);
});

function damaged(change) {
  const path = join(scratchFolder(), 'model.safetensors');
  writeFileSync(path, change(readFileSync(weightsOf('star'))));
  return path;
}

test.each([
  [() => join(folder, 'none'), /does not exist\. Name a model/],
  [() => out, /is a folder\. Name a model/],
  [() => join(out, 'results.json'), /not a safetensors file.* Name a model/],
  [() => fixture('tiny-bert/model.safetensors'), /not in the format.* Name a model/],
  [() => damaged((bytes) => bytes.subarray(0, -4)), /ends too early/],
  [() => damaged((bytes) => bytes.fill(7, bytes.length - 4)), /is damaged/],
  [() => rewritten({}, { version: 2 }), /version 2.* Upgrade/],
  [() => rewritten({ tokenization: 99 }), /Upgrade/],
  [() => rewritten({ model: 'moon' }), /Upgrade/],
  [() => rewritten({ model: 'pair-classifier' }), /pair classifier.* no tokenizer/],
  [() => rewritten({ vocabularies: undefined }), /no settings or vocabulary/],
  [() => rewritten({ vocabularies: [[''], ['']] }), /no word\.embedding that fits/],
])('wrong file %# is refused', async (pathOf, message) => {
  const path = await pathOf();
  const error = await openPairModel(path).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
  expect(error.message).toContain(path);
});

describe('premises score', () => {
  const score = (args, input) => premises(['score', '--model', weightsOf('star'), ...args], input);
  const [conjecture, premise] = [rows[10].text, rows[1].text];

  test.each([
    [[conjecture, premise]],
    [['--index', indexFolder, '--conjecture-id', 's10', premise]],
    [['--index', indexFolder, '--premise-id', 's1', conjecture]],
  ])('%j is the same pair', async (args) => {
    const { stdout, stderr } = await score([...args, '--json']);
    const [{ logOdds }] = await star.score([{ conjecture, premise }]);
    expect(JSON.parse(stdout)).toMatchObject({
      logOdds: expect.closeTo(logOdds, 5),
      probability: expect.closeTo(Math.exp(logOdds) / (1 + Math.exp(logOdds)), 5),
    });
    expect(stderr).toContain('the conjecture is cut');
  });

  test('each line gets its own score or error', async () => {
    const lines = [
      { conjecture },
      { id: 7, conjectureId: 's10', premise },
      { conjecture: premise, premise },
    ];
    const input = lines.map((line) => JSON.stringify(line)).join('\r\n');
    const { stdout, failure } = await score(['--pairs', '-', '--index', indexFolder], input);
    const expected = await star.score([{ conjecture, premise }, lines[2]]);
    expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
      { error: expect.stringMatching(/line 1: .*"premise"/) },
      { id: 7, logOdds: expect.closeTo(expected[0].logOdds, 5) },
      { id: null, logOdds: expect.closeTo(expected[1].logOdds, 5) },
    ]);
    expect(failure).toContain('1 of 3 pairs');
  });

  test.each([
    [['A group'], 'got 1'],
    [['A group', ' '], 'The premise is empty'],
    [['A $group', 'A ring'], 'The conjecture has an unclosed $'],
    [['A group', '--premise-id', 's1'], '--index'],
    [['A group', '--pairs', '-'], 'Give only one'],
  ])('%j is refused', async (args, message) => {
    expect((await score(args)).failure).toContain(message);
  });
});

describe('reranking', () => {
  // The model reads only as far as the ring, and the ranker goes by the fields too.
  const text = raw`Some ring $\Hom(R, S)$ has a very odd property of a field, the field $\R$ or $x^2$.`;
  const ask = async (query) => (await askPremises(index, { text, ...query })).suggestions;
  const ids = (suggestions) => suggestions.map(({ id }) => id);

  test.each([0, 0.5, 1])('with weight %d, scores are a weighted geometric mean', async (weight) => {
    const plain = await ask({ top: 8 });
    const scores = await star.score(plain.map((one) => ({ conjecture: text, premise: one.text })));
    const odds = plain.map(
      ({ score }, at) => score ** (1 - weight) * Math.exp(scores[at].logOdds) ** weight,
    );
    const sum = (values) => values.reduce((a, b) => a + b);
    const scale = sum(plain.map(({ score }) => score)) / sum(odds);
    const expected = plain
      .map(({ id }, at) => ({ id, score: odds[at] * scale, from: at + 1 }))
      .sort((a, b) => b.score - a.score)
      .slice(0, 5);
    expect(await ask({ top: 5, rerank: { model: star, candidates: 8, weight } })).toMatchObject(
      expected.map(({ id, score, from }) => ({
        id,
        score: expect.closeTo(score, 3),
        why: { reranked: { from } },
      })),
    );
  });

  test('a query, a batch and the server give one order, which is not the ranker’s', async () => {
    const rerank = { model: star, weight: 1 };
    const expected = ids(await ask({ rerank }));
    expect(expected).not.toEqual(ids(await ask()));
    const flags = ['--index', indexFolder, '--rerank', weightsOf('star'), '--rerank-weight', '1'];
    const one = await premises(['suggest', ...flags, '--format', 'json', text]);
    expect([ids(JSON.parse(one.stdout)), one.stderr]).toEqual([
      expected,
      expect.stringContaining('is cut'),
    ]);
    const batch = await premises(
      ['suggest', ...flags, '--queries', '-'],
      JSON.stringify({ id: 1, text }),
    );
    expect(ids(JSON.parse(batch.stdout).suggestions)).toEqual(expected);
    const { url, close } = await serve({ index, rerank });
    onTestFinished(close);
    const reply = await fetch(`${url}api/suggest?${new URLSearchParams({ text })}`);
    expect(ids((await reply.json()).suggestions)).toEqual(expected);
    const page = await fetch(`${url}?${new URLSearchParams({ conjecture: text })}`);
    expect(await page.text()).toContain('before reranking');
  });

  test('wrong settings are refused', async () => {
    await expect(ask({ rerank: { model: star, weight: 2 } })).rejects.toThrow('from 0 to 1');
    await expect(ask({ rerank: { model: star, candidates: 0 } })).rejects.toThrow('from 1');
    const { failure } = await premises([
      'suggest',
      '--index',
      indexFolder,
      '--rerank-weight',
      '1',
      text,
    ]);
    expect(failure).toContain('needs a model');
  });
});
