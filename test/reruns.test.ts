import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { serveHub } from './loopback.ts';
import { fixture, scratchFolder } from './scratch.ts';
import { copyWorkspace, quickStart, sampleFormulas as formulas } from './workspace.ts';

const { folder, read, write, comment, launch } = copyWorkspace(afterAll);
const elsewhere = join(scratchFolder(afterAll), 'formulas.txt');
const [before, after] = ['a', 'b'].map((digit) => digit.repeat(40));
let main = before;
const hub = await serveHub(
  { [before]: fixture('tiny-bert'), [after]: fixture('tiny-bert-uncased') },
  () => main,
);

const premises = `premises:
  library: library.jsonl
  ranking: false
  models: [bm25, { model: star, width: 8, hidden: 4, maxTokens: 8, epochs: 1 }]`;
const describeExperiment = ({ models = './model', layers = '1', rest = '' }) =>
  write(
    'pipelines/own/experiment.yaml',
    `version: 1
data: { formulas: [formulas.txt, ${JSON.stringify(elsewhere)}] }
models: [${models}]
layers: [${layers}]
seeds: [1]
controls: false
probe: { rank: 4, maxEpochs: 1 }
${rest}`,
  );
const run = () => launch('own', { ...quickStart, HF_ENDPOINT: hub, HF_HUB_OFFLINE: '0' });
async function expectRun(...tasks) {
  const { status, log, ran } = await run();
  expect(status, log).toBe(0);
  expect(ran).toEqual(tasks.flat().sort());
}
const results = () => read('pipelines/own/out/results.json');

const [parsing, summary] = [
  ['sample', 'parse'],
  ['aggregate', 'report'],
];
const [embed, probe, star, baseline] = [
  'embed-model',
  'probe-model-layer-1',
  'train-star-random-1',
  'train-bm25-pairs',
];
const aroundTraining = [
  'pairs-library',
  'pairs-random-1',
  'tokenize',
  'evaluate-bm25',
  'evaluate-star',
];

// Each test goes on from the state that the one before it left.
describe('through Nx, exactly these tasks rerun', { timeout: 400_000 }, () => {
  test('at first, all', async () => {
    // Nx does not look at ignored files by itself.
    appendFileSync(
      join(folder, '.gitignore'),
      'pipelines/own/*.txt\npipelines/own/*.jsonl\npipelines/own/model\n',
    );
    cpSync(fixture('tiny-bert'), join(folder, 'pipelines/own/model'), { recursive: true });
    write('pipelines/own/formulas.txt', formulas.slice(0, 50).join('\n'));
    writeFileSync(elsewhere, formulas.slice(50, 70).join('\n'));
    write('pipelines/own/library.jsonl', readFileSync('datasets/sample-library/library.jsonl'));
    describeExperiment({ rest: premises });
    await expectRun(parsing, embed, probe, aroundTraining, star, baseline, summary);
  });

  test('after an edit to a test or a doc, none, and deleted outputs come back', async () => {
    const first = results();
    rmSync(join(folder, 'pipelines/own/out'), { recursive: true });
    comment('probe/test/probe.test.ts');
    write('docs/probing.md', 'An edit.');
    await expectRun();
    expect(results()).toBe(first);
  });

  test('after an edit to report, aggregation and the report', async () => {
    comment('report/src/html.ts');
    await expectRun(summary);
  });

  test('after an edit to probe, no embedding and no STAR', async () => {
    comment('probe/src/train.ts');
    await expectRun(probe);
  });

  test('after an edit to the neural models, no baseline', async () => {
    comment('premises/src/neural/star.ts');
    await expectRun(star);
  });

  test('after an edit to premises, no probing', async () => {
    comment('premises/src/ranker.ts');
    await expectRun(aroundTraining, baseline);
  });

  test('after comments in latex, parsing but no embedding or training', async () => {
    comment('latex/src/lexer.ts');
    comment('latex/src/distances.ts');
    await expectRun(parsing, aroundTraining, summary);
  });

  test('after new code in latex, also the training that runs it', async () => {
    appendFileSync(join(folder, 'packages/latex/src/distances.ts'), 'export const added = 1;\n');
    await expectRun(parsing, aroundTraining, summary, probe, baseline);
  });

  test('after a new version of the runtime, all that runs on it', async () => {
    const lock = JSON.parse(read('package-lock.json'));
    Object.assign(lock.packages['node_modules/onnxruntime-node'], {
      version: '1.99.0',
      integrity: 'sha512-AAAA',
    });
    write('package-lock.json', JSON.stringify(lock));
    await expectRun(embed, probe, star, 'aggregate');
  });

  test('with another engine, all that runs on it, whether it works here or not', async () => {
    describeExperiment({ rest: `${premises}\nengine: onnx-cuda` });
    const { ran } = await run();
    expect(ran).toEqual(expect.arrayContaining([embed, star]));
    expect(ran.filter((task) => [...parsing, 'tokenize', baseline].includes(task))).toEqual([]);
  });

  test('after an edit to an ignored library, its reading', async () => {
    describeExperiment({ rest: premises });
    appendFileSync(
      join(folder, 'pipelines/own/library.jsonl'),
      '{"id": "open", "text": "Let $x be a set."}\n',
    );
    expect((await run()).log).toMatch(/mathlens: .*library.jsonl, line 205: .*unclosed \$/);
  });

  test('after a change to how weights are read, embedding and its probes, past the store', async () => {
    describeExperiment({});
    const path = 'packages/encoder/src/weights/readers-version.ts';
    const source = read(path);
    write(path, source.replace(/(?<=readersVersion: number = )\d+/, '99'));
    await expectRun(embed, probe, summary);
    write(path, source);
  });

  test('with one more layer, only its probe', async () => {
    describeExperiment({ layers: '1, 2' });
    await expectRun('probe-model-layer-2', summary);
  });

  test('with one more model, only its tasks', async () => {
    describeExperiment({ models: './model, lab/tiny' });
    await expectRun('embed-lab-tiny', 'probe-lab-tiny-layer-1', summary);
  });

  test("after the hub's main has moved, that model's tasks", async () => {
    main = after;
    await expectRun('embed-lab-tiny', 'probe-lab-tiny-layer-1', summary);
    expect(results()).toContain(after);
  });

  test("after a change to a local checkpoint, that model's tasks", async () => {
    describeExperiment({});
    cpSync(fixture('tiny-roberta'), join(folder, 'pipelines/own/model'), { recursive: true });
    await expectRun(embed, probe, summary);
  });

  test.for([
    ['that git ignores', join(folder, 'pipelines/own/formulas.txt'), 80],
    ['outside the workspace', elsewhere, 90],
  ])('after a change to a data file %s, all', async ([, path, from]) => {
    appendFileSync(path, `\n${formulas.slice(from, from + 7).join('\n')}`);
    await expectRun(parsing, embed, probe, summary);
  });
});
