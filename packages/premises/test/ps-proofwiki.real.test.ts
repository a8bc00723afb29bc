import { expect, it } from 'vitest';
import {
  evaluatePairs,
  publishedSettings,
  readPsProofWiki,
  readTopics,
  scorePairs,
  topics,
} from '../src/index.ts';
import { citationsOf, conjecturesOf, statementsOf } from '../src/library/task.ts';
import { settingName } from '../src/names.ts';

function needsData({ skip }) {
  skip(!process.env.MATHLENS_DATA, 'MATHLENS_DATA does not name a mirror of the data sets');
}

it('all eight settings share their statements and positives, and no conjecture is in two splits', async (context) => {
  needsData(context);
  const graphs = (task) =>
    [task.train, task.dev, task.test].map((pairs) => citationsOf(pairs, 12_343));
  const first = await readPsProofWiki(publishedSettings[0]);
  expect([first.statements.length, first.dev.length, first.test.length]).toEqual([
    12_343, 10_798, 10_112,
  ]);
  const conjectures = graphs(first).map(conjecturesOf);
  expect(conjectures[2]).toHaveLength(1889);
  expect(new Set(conjectures.flat()).size).toBe(conjectures.flat().length);
  const tasks = {};
  for (const setting of publishedSettings) {
    const task = await readPsProofWiki(setting);
    expect(task.statements).toEqual(first.statements);
    expect(graphs(task)).toEqual(graphs(first));
    expect(task.trainNegatives).toBe(setting.count > 2 ? 'drawn' : 'published');
    tasks[settingName(setting)] = task;
  }
  const [two, five] = [tasks['similar-2'], tasks['similar-5']];
  for (const split of ['train', 'dev']) {
    const larger = new Set(five[split].map(statementsOf).map(String));
    expect(two[split].filter((pair) => !larger.has(String(statementsOf(pair))))).toEqual([]);
  }
  expect(five.train.length / two.train.length).toBeCloseTo(2, 1);
});

it('pairs are read with their own statements, so that TF-IDF is far above chance', async (context) => {
  needsData(context);
  const task = await readPsProofWiki({ negatives: 'random', count: 2 });
  expect(evaluatePairs(task, scorePairs('tf-idf', task)).dev.f1.value).toBeGreaterThan(0.68);
  const topicOf = await readTopics(task.statements);
  const counts = topics.map((topic) => topicOf.filter((one) => one === topic).length);
  expect(counts).toEqual([1199, 397, 807]);
});
