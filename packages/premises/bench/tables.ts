// Prints the tables of docs/premises.md: node --import tsx packages/premises/bench/tables.ts [TABLE…]
import { ablateRanker } from '../src/ablation.ts';
import {
  evaluatePairs,
  evaluateRanking,
  methods,
  publishedSettings,
  rankPremises,
  rankWith,
  readPsProofWiki,
  readTopics,
  topics,
  topicTask,
  type Estimate,
  type Method,
  type PairTask,
} from '../src/index.ts';
import { scoreSettings, trainRanking } from '../src/methods.ts';
import { signalNames } from '../src/signals.ts';
import { citationsOf, conjecturesOf } from '../src/task.ts';

const figure = (value: number): string => value.toFixed(3).replace(/^0/, '');
const interval = ({ value, low, high }: Estimate): string =>
  `${figure(value)} (${figure(low)}–${figure(high)})`;
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function header(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
}

const task = await readPsProofWiki({ negatives: 'random', count: 1 });

async function pairs(): Promise<void> {
  const tasks: PairTask[] = [];
  for (const setting of publishedSettings) {
    tasks.push({ ...(await readPsProofWiki(setting)), statements: task.statements });
  }
  const evaluate = (method: Method): ReturnType<typeof evaluatePairs>[] =>
    scoreSettings(method, tasks).map((scores, i) => evaluatePairs(tasks[i]!, scores));
  const names = publishedSettings.map(
    ({ negatives, count }, i) =>
      `${negatives} ${count}${tasks[i]!.trainNegatives === 'drawn' ? '†' : ''}`,
  );
  const ranker = evaluate('ranker');
  header('Negatives', 'F1', 'Precision', 'Recall', 'Dev F1');
  ranker.forEach(({ dev, test }, i) =>
    row(
      names[i]!,
      interval(test.f1),
      figure(test.precision.value),
      figure(test.recall.value),
      figure(dev.f1.value),
    ),
  );
  const bands = ranker[0]!.byMathShare;
  header(
    'Mathematics, %',
    ...bands.map(({ from, to }) => `${Math.round(100 * from)}–${Math.round(100 * to)}`),
  );
  row('Rows', ...bands.map(({ rows }) => rows));
  row('Accuracy', ...bands.map(({ accuracy }) => (accuracy === null ? '' : figure(accuracy))));
  header('Test F1', ...names);
  for (const method of methods) {
    row(
      method,
      ...(method === 'ranker' ? ranker : evaluate(method)).map(({ test }) => figure(test.f1.value)),
    );
  }
}

function ranking(): void {
  header('Method', 'MAP', 'Recall@10', 'MRR', 'Never cited: MAP', 'Recall@10', 'Dev MAP');
  for (const method of methods.filter((name) => name !== 'always-yes')) {
    const { dev, test } = rankPremises(method, task);
    const { all, neverCited } = evaluateRanking(task, test);
    const rest = [
      all.mrr,
      neverCited!.map,
      neverCited!.recallAt10,
      evaluateRanking(task, dev).all.map,
    ];
    row(
      method,
      interval(all.map),
      interval(all.recallAt10),
      ...rest.map(({ value }) => figure(value)),
    );
  }
}

function ablation(): void {
  const added = signalNames.map((_, i) => signalNames.slice(0, i + 1));
  // Leaving out the last signal is the same as adding all but the last.
  const removed = signalNames
    .slice(0, -1)
    .map((name) => signalNames.filter((other) => other !== name));
  const results = ablateRanker(task, [...added, ...removed]).map(({ all }) => all);
  header('Signal', 'With those above: MAP', 'Recall@10', 'All but this: MAP', 'Recall@10');
  signalNames.forEach((name, i) => {
    const both = [results[i]!, results[added.length + i] ?? results[i - 1]!];
    row(
      name,
      ...both.flatMap(({ map, recallAt10 }) => [figure(map.value), figure(recallAt10.value)]),
    );
  });
}

function fewCitations(): void {
  header('Train conjectures', 'Ranker: MAP', 'Recall@10', 'neighbours-tf-idf: MAP', 'Recall@10');
  const conjectures = conjecturesOf(citationsOf(task.train, task.statements.length));
  for (const count of [0, 50, 500]) {
    // Statements are in the order of their hashes, so the first are a random sample.
    const fewer = {
      ...task,
      train: task.train.filter(({ conjecture }) => conjecture < conjectures[count]!),
    };
    const cells = (['ranker', 'neighbours-tf-idf'] as const).flatMap((method) => {
      const { all } = evaluateRanking(fewer, rankWith(fewer, 'dev', trainRanking(method, fewer)));
      return [figure(all.map.value), figure(all.recallAt10.value)];
    });
    row(count, ...cells);
  }
}

async function transfer(): Promise<void> {
  const topicOf = await readTopics(task.statements);
  header('Trained on', 'Train pairs', ...topics);
  for (const train of topics) {
    const tasks = topics.map((test) => topicTask(task, topicOf, { train, test }));
    const results = scoreSettings('ranker', tasks).map((scores, i) =>
      evaluatePairs(tasks[i]!, scores),
    );
    row(train, tasks[0]!.train.length, ...results.map(({ test }) => figure(test.f1.value)));
  }
}

const tables: Record<string, () => unknown> = {
  pairs,
  ranking,
  ablation,
  'few-citations': fewCitations,
  topics: transfer,
};
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(tables, name));
if (unknown)
  throw new Error(`There is no table "${unknown}". Choose from ${Object.keys(tables).join(', ')}.`);
for (const name of asked.length ? asked : Object.keys(tables)) await tables[name]!();
