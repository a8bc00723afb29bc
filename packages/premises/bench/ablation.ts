// Prints what each signal and the citations add to the ranker, on dev:
// node --import tsx packages/premises/bench/ablation.ts [signals] [citations]
import { ablateRanker } from '../src/evaluation/ablation.ts';
import { evaluateRanking, rankWith, readPsProofWiki } from '../src/index.ts';
import { trainingSpace, trainRanking } from '../src/evaluation/methods.ts';
import { columnsFor } from '../src/ranker/columns.ts';
import { citationsOf, conjecturesOf } from '../src/library/task.ts';

const figure = (value: number): string => value.toFixed(3);
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function header(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
}

const task = await readPsProofWiki({ negatives: 'random', count: 1 });

function ablation(): void {
  const used = [...new Set(columnsFor(trainingSpace(task)).map(({ signal }) => signal))];
  const choices = [used, ...used.map((name) => used.filter((other) => other !== name))];
  header('Without', 'MAP', 'Recall@10', 'Never cited: MAP');
  ablateRanker(task, choices).forEach(({ all, neverCited }, i) => {
    const figures = [all.map, all.recallAt10, neverCited!.map].map(({ value }) => figure(value));
    row(used[i - 1] ?? 'Nothing', ...figures);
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

const tables: Record<string, () => void> = { signals: ablation, citations: fewCitations };
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(tables, name));
if (unknown)
  throw new Error(`There is no table "${unknown}". Choose from ${Object.keys(tables).join(', ')}.`);
for (const name of asked.length ? asked : Object.keys(tables)) tables[name]!();
