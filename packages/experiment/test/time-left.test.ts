import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.ts';
import { expectedTasksIn, trackRun } from '../src/progress/index.ts';

const task = (name, seconds, more = {}) => ({
  name,
  kind: name.split('-')[0],
  seconds,
  dependsOn: [],
  steady: true,
  hasOutputs: false,
  ...more,
});
const probes = (count, more) => [...Array(count).keys()].map((at) => task(`probe-${at}`, 10, more));

function follow(tasks) {
  const run = trackRun(tasks);
  return {
    start: (task, now) => run.record({ task, kind: 'started' }, now),
    reach: (task, done, now, label = 'Working') =>
      run.record({ task, kind: 'progress', label, done, total: 1 }, now),
    end: (task, now, outcome = 'ran') => run.record({ task, kind: 'ended', outcome }, now),
    left: (now) => run.state(now).secondsLeft,
    state: run.state,
  };
}
const near = (seconds) => expect.toSatisfy((found) => Math.abs(found / seconds - 1) < 0.1);

test('a machine three times as slow as the guess is learnt, with two tasks at once', () => {
  const run = follow(probes(20));
  for (const [at, now] of [0, 0, 60, 60].entries()) {
    run.start(`probe-${at}`, now);
    run.reach(`probe-${at}`, 0, now);
    if (at % 2 === 1) for (const done of [at - 1, at]) run.end(`probe-${done}`, now + 60);
  }
  expect(run.left(120)).toEqual(near(16 * 30));
  expect(run.state(120).tasks).toEqual({ all: 20, done: 4, cached: 0, failed: 0 });
});

test("a long task's own progress corrects the guess, for it and for its like", () => {
  const run = follow([task('embed-a', 100), task('embed-b', 100)]);
  run.start('embed-a', 0);
  run.reach('embed-a', 0, 0);
  expect(run.left(0)).toBe(200);
  run.reach('embed-a', 0.5, 200);
  expect(run.left(200)).toEqual(near(200 + 400));
});

test('cached tasks, and those that find their work in the store, say nothing of the speed', () => {
  const run = follow(probes(20));
  for (let at = 0; at < 10; at++) run.end(`probe-${at}`, 0, 'cached');
  expect(run.left(0)).toBeUndefined();
  run.start('probe-10', 5);
  run.reach('probe-10', 1, 5.1);
  run.end('probe-10', 5.1);
  expect(run.left(5.1)).toBeCloseTo(90);
});

test('a task with outputs counts only if one before it runs, or one of its kind ran after all', () => {
  const old = { hasOutputs: true };
  const run = follow([
    task('embed-new', 100),
    task('embed-old', 1000, old),
    ...probes(3, { ...old, dependsOn: ['embed-old'] }),
    task('report', 1, { ...old, dependsOn: ['embed-new'] }),
  ]);
  run.start('embed-new', 0);
  expect(run.left(0)).toBe(101);
  run.end('embed-old', 0, 'cached');
  run.start('probe-0', 0);
  expect(run.left(0)).toBe(131);
});

test('what waits for a failed task will not run', () => {
  const run = follow([task('embed', 5), ...probes(9, { dependsOn: ['embed'] }), task('train', 7)]);
  run.start('embed', 0);
  run.end('embed', 1, 'failed');
  expect(run.left(1)).toBe(7);
});

test('a download shows, adds its own time, and is no sign of a slow machine', () => {
  const run = follow([task('embed-a', 10), task('embed-b', 10)]);
  run.start('embed-a', 0);
  run.reach('embed-a', 0, 0, 'Downloading m');
  run.reach('embed-a', 0.25, 100, 'Downloading m');
  expect(run.state(100)).toMatchObject({ secondsLeft: 320, doing: '25% Downloading m' });
  run.reach('embed-a', 1, 400, 'Downloading m');
  run.reach('embed-a', 0, 400);
  run.end('embed-a', 410);
  expect(run.left(410)).toBeCloseTo(10);
});

test('a task that outlasts its guess still has time left', () => {
  const run = follow([task('report', 1)]);
  run.start('report', 0);
  expect(run.left(100)).toBeGreaterThan(10);
});

test("a plan's tasks are weighed by their work", async () => {
  const tasks = await expectedTasksIn('pipelines/offline');
  const seconds = (start) => tasks.find(({ name }) => name.startsWith(start)).seconds;
  expect(seconds('probe-')).toBeGreaterThan(3 * seconds('parse'));
  expect(seconds('train-star-random')).toBeGreaterThan(3 * seconds('train-tf-idf'));
  expect(await expectedTasksIn('pipelines/absent')).toEqual([]);
});

test('a neural premise model is weighed by its size, its tokens and its pairs', async () => {
  const miniLm = {
    model_type: 'bert',
    vocab_size: 30522,
    hidden_size: 384,
    intermediate_size: 1536,
    num_hidden_layers: 6,
    num_attention_heads: 12,
    max_position_embeddings: 512,
  };
  const pair = { model: 'pair-classifier', encoder: './encoder' };
  const models = [
    { model: 'star', name: 'compact' },
    { model: 'star', name: 'paper', size: 'paper', epochs: 3 },
    { ...pair, name: 'whole' },
    { ...pair, name: 'short', maxTokens: 64 },
    { ...pair, name: 'few', maxPairs: 3000 },
  ];
  const premises = { dataset: 'ps-proofwiki', settings: ['random-1'], models };
  const tasks = await expectedTasksIn(
    folderWith({
      'experiment.yaml': JSON.stringify({ version: 1, premises }),
      'encoder/config.json': JSON.stringify(miniLm),
    }),
  );
  const seconds = (model) => tasks.find(({ name }) => name === `train-${model}-random-1`).seconds;
  expect(seconds('compact')).toBeLessThan(300);
  expect(seconds('paper')).toBeGreaterThan(30 * seconds('compact'));
  expect(seconds('whole')).toBeGreaterThan(3600);
  expect(seconds('short')).toEqual(near(seconds('whole') / 2));
  expect(seconds('few')).toEqual(near(seconds('whole') / 10));
});
