import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  evaluatePairs,
  libraryTask,
  readLibrary,
  sampleLibraryPath,
  scorePairs,
  topics,
} from '@mathlens/premises';
import { readResults, reportHtml } from '@mathlens/report';
import { afterEach, expect, test, vi } from 'vitest';
import { fixture, folderWith, scratchFolder } from '../../../test/scratch.ts';
import { bookOf, bookParts } from '../../premises/test/book.ts';
import { checkExperiment } from '../src/schema/experiment.ts';
import { runExperiment } from '../src/index.ts';
import { planExperiment } from '../src/plan/plan.ts';
import { runWork } from '../src/run.ts';
import { premiseFiles } from '../src/stages/premises/premise-files.ts';

const plan = async (premises) => planExperiment(checkExperiment({ version: 1, premises }), '.');
const dataset = 'sample-library';

afterEach(() => vi.unstubAllEnvs());

test.each([
  [undefined, 'give data and models to probe, or premises'],
  [{ models: ['star'] }, 'give either dataset or library'],
  [{ dataset, models: ['stra'] }, 'premises.models[0]: expected one of always-yes'],
  [{ dataset, models: [{ model: 'star', epoch: 2 }] }, 'Did you mean "epochs"?'],
  [
    { dataset, models: [{ model: 'bm25', epochs: 2 }] },
    'models[0].epochs: bm25 has no such setting',
  ],
  [{ dataset, models: [{ model: 'star', width: 30 }] }, 'must be a multiple of its heads'],
  [{ dataset, models: ['star', 'star'] }, 'Give one of them another name'],
  [{ dataset, models: ['star'], settings: ['hard-1'] }, 'expected a setting such as random-1'],
  [{ dataset: 'ps-proofwiki', models: ['bm25'], ordered: true }, 'Leave out "ordered"'],
  [{ dataset, models: ['bm25'], pairs: false, ranking: false }, 'needs a ranking'],
  [{ dataset, models: ['star'], topics: true }, 'only ps-proofwiki has topics'],
  [
    { dataset: 'ps-proofwiki', models: [{ model: 'star', settings: ['random-3'] }] },
    'has no setting random-3',
  ],
])('%j is refused', async (premises, message) => {
  await expect(plan(premises)).rejects.toThrow(message);
});

test('a neural model is trained once for each setting, at the size asked for', async () => {
  const tasks = await plan({
    dataset,
    settings: ['random-1', 'similar-2'],
    models: ['bm25', { model: 'star', size: 'paper', epochs: 2, ranking: false }],
  });
  expect(tasks.map(({ name }) => name).join(' ')).toBe(
    'pairs-library pairs-random-1 pairs-similar-2 tokenize train-bm25-pairs train-bm25-ranking evaluate-bm25 ' +
      'train-star-random-1 train-star-similar-2 evaluate-star aggregate report',
  );
  expect(tasks.at(-1).outputs.join(' ')).toBe(
    'report.html figures tables mathlens-contents.json epochs.csv pairs.csv math-share.csv ranking.csv',
  );
  expect(tasks[7].settings.training).toMatchObject({ width: 512, dropout: 0.5, epochs: 2 });
});

test('a standard model reports the epochs of its pretraining before its others', async () => {
  const out = scratchFolder();
  vi.stubEnv('MATHLENS_CACHE', join(out, 'store'));
  const small = { width: 8, hidden: 4, maxTokens: 12, pretrainEpochs: 2 };
  const models = [{ model: 'star', size: 'standard', ...small }];
  await runExperiment({ version: 1, premises: { dataset, models } }, { base: out, out });
  const [, ...rows] = readFileSync(join(out, 'epochs.csv'), 'utf8').trim().split(/\r?\n/);
  expect(rows.map((row) => row.split(',')).map((cells) => `${cells[2]} ${cells[5]}`)).toEqual([
    '1 pretraining',
    '2 pretraining',
    '3 training',
  ]);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('as a bag of tokens: 2 of star');
});

test("an experiment on the user's library gives the library's own figures, and keeps names as text", async () => {
  const out = scratchFolder();
  vi.stubEnv('MATHLENS_CACHE', join(out, 'store'));
  writeFileSync(join(out, 'mine.jsonl'), readFileSync(sampleLibraryPath));
  const small = { epochs: 2, maxTokens: 16 };
  const models = [
    { model: 'ranker', name: '=<b>Ours</b>' },
    { model: 'mathsum', width: 8, hidden: 4, ...small },
    { model: 'pair-classifier', encoder: fixture('tiny-bert'), ...small },
  ];
  await runExperiment(
    { version: 1, premises: { library: 'mine.jsonl', settings: ['similar-2'], models } },
    { base: out, out },
  );

  const results = await readResults(join(out, 'results.json'));
  const [ranker, mathsum, classifier] = results.premises.models;
  const task = libraryTask(await readLibrary([sampleLibraryPath]), {
    negatives: 'similar',
    count: 2,
  });
  expect(ranker.pairs[0]).toMatchObject(evaluatePairs(task, scorePairs('ranker', task)));
  expect(ranker.ranking.test.all.map.value).toBeGreaterThan(mathsum.ranking.test.all.map.value);
  expect([classifier.encoder.name, classifier.pairs[0].curve.length, classifier.ranking]).toEqual([
    'tiny-bert',
    2,
    undefined,
  ]);
  expect(existsSync(join(out, 'models/mathsum/similar-2.safetensors'))).toBe(true);

  const page = readFileSync(join(out, 'report.html'), 'utf8');
  expect(page).toContain(ranker.pairs[0].test.f1.value.toFixed(3));
  expect(page).toContain('Dev F1 against epoch');
  expect(page).not.toMatch(/<b>Ours|as published/);
  expect(readFileSync(join(out, 'pairs.csv'), 'utf8')).toContain("\n'=<b>Ours</b>,similar-2,test,");
  results.premises.library.dataset = 'ps-proofwiki';
  expect(reportHtml(results)).toMatch(/similar-2†[^]*STAR, as published<\/th>\s*<td>0.707/);
});

test('a transfer is trained on one topic, and scored on the rows of another', async () => {
  const out = scratchFolder();
  const context = { base: out, out };
  const library = await readLibrary([sampleLibraryPath]);
  const topicOf = library.statements.map((_, at) => topics[at % 4] ?? null);
  await premiseFiles(context).topics.write({ topics: topicOf });
  const tasks = await plan({
    dataset: 'ps-proofwiki',
    models: ['neighbours'],
    ranking: false,
    topics: true,
  });
  for (const task of tasks.filter(({ name }) => name !== 'pairs-topics')) {
    if (task.stage === 'pairs') task.settings.source = { dataset };
    await runWork(task, context);
  }
  const whole = libraryTask(library, { negatives: 'random', count: 1 });
  const of = (split, topic) =>
    whole[split].filter(({ conjecture }) => topicOf[conjecture] === topic);
  const { transfers } = (await readResults(join(out, 'results.json'))).premises.models[0];
  expect(transfers).toHaveLength(9);
  for (const { train, test, f1 } of transfers) {
    const part = {
      ...whole,
      train: of('train', train),
      dev: of('dev', train),
      test: of('test', test),
    };
    expect(f1).toEqual(evaluatePairs(part, scorePairs('neighbours', part)).test.f1);
  }
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('From one topic to another');
});

test('a book is read, split and ranked as its experiment says', async () => {
  const base = folderWith({ 'book.tex': bookOf(bookParts(4, 6)) });
  const encoder = { folder: fixture('tiny-bert') };
  const experiment = {
    version: 1,
    premises: {
      library: 'book.tex',
      preset: 'naturalproofs',
      pairs: false,
      models: [
        'preceding',
        { model: 'ranker', encoder },
        { model: 'ranker', name: 'blind', order: false },
      ],
    },
  };
  const out = join(base, 'out');
  await runExperiment(experiment, { base, out, threads: 1 });
  const results = await readResults(join(out, 'results.json'));
  const [preceding, ranker, blind] = results.premises.models;
  // Each section's last lemma is tested, and finds its premises first and sixth.
  expect(preceding.ranking.test.all).toMatchObject({
    conjectures: 4,
    map: { value: expect.closeTo(2 / 3, 9) },
  });
  expect(ranker.ranking.test.all.map.value).toBeGreaterThan(blind.ranking.test.all.map.value);
  expect([ranker.encoder.name, ranker.pairs, blind.order]).toEqual(['tiny-bert', [], false]);
  expect(existsSync(join(out, 'pairs.csv'))).toBe(false);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('rank last, except for “blind”');
});
