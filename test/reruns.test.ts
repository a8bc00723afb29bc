import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { serveHub } from './loopback.ts';
import { fixture } from './scratch.ts';
import { copyWorkspace, quickStart, sampleFormulas as formulas } from './workspace.ts';

const premises = `premises:
  library: library.jsonl
  ranking: false
  models: [bm25, { model: star, width: 8, hidden: 4, maxTokens: 8, epochs: 1 }]`;
const experiment = ({ models = './model', layers = '1', rank = 4, rest = '' }) => `version: 1
data: { formulas: [formulas.txt, ../../../elsewhere.txt] }
models: [${models}]
layers: [${layers}]
seeds: [1]
controls: false
probe: { rank: ${rank}, maxEpochs: 1 }
${rest}`;

const parsing = ['sample', 'parse'];
const summary = ['aggregate', 'report'];
const [embed, probe] = ['embed-model', 'probe-model-layer-1'];
const [star, baseline] = ['train-star-random-1', 'train-bm25-pairs'];
const aroundTraining = [
  'pairs-library',
  'pairs-random-1',
  'tokenize',
  'evaluate-bm25',
  'evaluate-star',
];

const { folder, read, write, edit, launch, snapshot } = copyWorkspace(afterAll);
const change = (settings) => write('pipelines/own/experiment.yaml', experiment(settings));
const results = () => read('pipelines/own/out/results.json');
const run = ({ target, ...env } = {}) => launch('own', { ...quickStart, ...env }, target);
async function expectRun(tasks, options) {
  const { status, log, ran } = await run(options);
  expect(status, log).toBe(0);
  expect(ran).toEqual(tasks.flat().sort());
  expect(log).not.toMatch(/deprecat/i);
}

// Each test starts from a workspace in which the experiment has run once.
let firstResults, restore;
const cleanUps = [];
afterEach(() => restore());
afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()));
beforeAll(async () => {
  // Nx does not look at ignored files by itself.
  appendFileSync(join(folder, '.gitignore'), '*.txt\npipelines/own/*.jsonl\npipelines/own/model\n');
  cpSync(fixture('tiny-bert'), join(folder, 'pipelines/own/model'), { recursive: true });
  write('pipelines/own/formulas.txt', formulas.slice(0, 50).join('\n'));
  write('../elsewhere.txt', formulas.slice(50, 70).join('\n'));
  write('pipelines/own/library.jsonl', readFileSync('datasets/sample-library/library.jsonl'));
  change({ rest: premises });
  await expectRun([parsing, embed, probe, aroundTraining, star, baseline, summary]);
  firstResults = results();
  restore = snapshot((cleanUp) => cleanUps.push(cleanUp));
}, 400_000);

describe('through Nx, exactly these tasks rerun', { timeout: 400_000 }, () => {
  test('after comments, types, unused code, tests and docs, none, and deleted outputs come back', async () => {
    rmSync(join(folder, 'pipelines/own/out'), { recursive: true });
    const addition = '// An edit.\ntype Added = 1;\nfunction addedAndNeverCalled() {}\n';
    for (const path of readdirSync(join(folder, 'packages'), { recursive: true }))
      if (/^[\w-]+\/src\/.*\.ts$/.test(path))
        appendFileSync(join(folder, 'packages', path), addition);
    write('packages/probe/test/probe.test.ts', 'An edit.');
    write('docs/probing.md', 'An edit.');
    await expectRun([]);
    expect(results()).toBe(firstResults);
  });

  test('when Node prints warnings, none', async () => {
    const NODE_OPTIONS = '--import=data:text/javascript,process.emitWarning(String(process.pid))';
    await expectRun([], { NODE_OPTIONS, NODE_EXTRA_CA_CERTS: 'absent.pem' });
  });

  test.for([
    ["the report's script, only the report", 'report/src/probing/browser/explorer.ts', ['report']],
    [
      'a solver, no embedding and no STAR',
      'probe/src/solvers/fast-solver.ts',
      [probe, 'aggregate'],
    ],
    ['STAR, no baseline', 'premises/src/neural/star.ts', [star]],
    ['the baselines, no STAR and no probe', 'premises/src/ranker/baselines.ts', [baseline]],
    [
      'the parser, no embedding and no neural model',
      'latex/src/parse/factors.ts',
      [parsing, baseline],
    ],
    [
      'a reader of weights, no probe of the same vectors',
      'encoder/src/weights/pickle.ts',
      [embed, 'aggregate'],
    ],
  ])('after an edit to %s', async ([, path, tasks]) => {
    edit(path);
    await expectRun(tasks);
  });

  test('after a new version of the runtime, all that runs on it', async () => {
    const lock = JSON.parse(read('package-lock.json'));
    Object.assign(lock.packages['node_modules/onnxruntime-node'], {
      version: '1.99.0',
      integrity: 'sha512-AAAA',
    });
    write('package-lock.json', JSON.stringify(lock));
    await expectRun([embed, probe, star, 'aggregate']);
  });

  test('with another engine, all that runs on it, whether it works here or not', async () => {
    change({ rest: `${premises}\nengine: onnx-cuda` });
    const { ran } = await run();
    expect(ran).toEqual(expect.arrayContaining([embed, star]));
    expect(ran.filter((task) => [...parsing, 'tokenize', baseline].includes(task))).toEqual([]);
  });

  test('after an edit to an ignored library, its reading', async () => {
    appendFileSync(
      join(folder, 'pipelines/own/library.jsonl'),
      '{"id": "open", "text": "Let $x be a set."}\n',
    );
    expect((await run()).log).toMatch(/mathlens: .*library.jsonl, line 205: .*unclosed \$/);
  });

  test("with one more layer, its embedding and no other probe, and a title's braces stay text", async () => {
    const title = '{projectName} in {workspaceRoot}, {args.x} and {env.HOME}';
    change({ layers: '1, 2', rest: `title: '${title}'` });
    await expectRun([embed, 'probe-model-layer-2', summary]);
    expect(JSON.parse(results()).title).toBe(title);
  });

  test('with another rank its probe, and with the first rank again none', async () => {
    change({ rank: 2 });
    await expectRun([probe, summary]);
    change({ rest: premises });
    await expectRun([]);
    expect(results()).toBe(firstResults);
  });

  test("with one more model, and after its hub's main has moved, that model's tasks", async () => {
    const [before, after] = ['a', 'b'].map((digit) => digit.repeat(40));
    let main = before;
    const commits = { [before]: fixture('tiny-bert'), [after]: fixture('tiny-bert-uncased') };
    const hub = { HF_ENDPOINT: await serveHub(commits, () => main), HF_HUB_OFFLINE: '0' };
    const tasks = ['embed-lab-tiny', 'probe-lab-tiny-layer-1'];
    change({ models: './model, lab/tiny' });
    await expectRun(tasks, { ...hub, target: 'probe' });
    main = after;
    await expectRun(tasks, { ...hub, target: 'probe' });
    expect(read('pipelines/own/out/stages/lab-tiny/embeddings.json')).toContain(after);
  });

  test("after a change to a local checkpoint, that model's tasks", async () => {
    change({});
    cpSync(fixture('tiny-roberta'), join(folder, 'pipelines/own/model'), { recursive: true });
    await expectRun([embed, probe], { target: 'probe' });
  });

  test('after a change to a data file outside the workspace, all', async () => {
    change({});
    appendFileSync(join(folder, '../elsewhere.txt'), `\n${formulas.slice(80, 87).join('\n')}`);
    await expectRun([parsing, embed, probe], { target: 'probe' });
  });
});

test('a programming error in taking a fingerprint fails the run, and shows', async () => {
  const faulty = 'packages/nx-plugin/src/fingerprint.ts';
  write(faulty, read(faulty).replace("if ('engine' in input)", 'if (input.absent.engine)'));
  const { status, log } = await run({ target: 'sample' });
  expect([status, log]).toEqual([
    1,
    expect.stringMatching(/Cannot read properties of undefined[^]*fingerprint/),
  ]);
});

test('a task does not cache the temporary file of a killed one', async () => {
  const out = join(folder, 'pipelines/own/out');
  const leftovers = () =>
    readdirSync(out, { recursive: true }).filter((path) => path.endsWith('.tmp'));
  for (const path of ['probes/model/layer-1/seed-1.safetensors', 'figures/layers.svg'])
    write(`pipelines/own/out/${path}.${crypto.randomUUID()}.tmp`, 'Half');
  edit('experiment/src/stages/probe.ts');
  edit('experiment/src/stages/report.ts');
  await expectRun([probe, 'report']);
  rmSync(out, { recursive: true });
  await expectRun([]);
  expect(leftovers()).toEqual([]);
});
