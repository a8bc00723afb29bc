// Prints what reranking does to the ranker's order, on PS-ProofWiki's dev:
// node --import tsx packages/premises/bench/rerank.ts pipelines/star/out/models/star/random-1.safetensors
import { rerank } from '../src/answers/rerank.ts';
import { trainingSpace, trainRanking } from '../src/evaluation/methods.ts';
import { bootstrap, rankingMetrics, ranksOf } from '../src/evaluation/metrics.ts';
import { readPsProofWiki } from '../src/index.ts';
import { citationCounts, citationsOf, conjecturesOf } from '../src/library/task.ts';
import { openPairModel } from '../src/neural/index.ts';
import { knownConjecture } from '../src/ranker/conjecture.ts';
import { top } from '../src/ranker/top.ts';

const [path] = process.argv.slice(2);
if (!path) throw new Error("Name the file of a model that was trained on PS-ProofWiki's train.");

const counts = [10, 30, 100];
const choices = [
  { candidates: 10, weight: 0 },
  ...counts.flatMap((candidates) =>
    [0.1, 0.2, 0.3, 0.4, 0.5, 1].map((weight) => ({ candidates, weight })),
  ),
];

const model = await openPairModel(path, { threads: 1 });
const task = await readPsProofWiki({ negatives: 'random', count: 1 });
const space = trainingSpace(task);
const scoresFor = trainRanking('ranker', task);
const gold = citationsOf(task.dev, task.statements.length);
const timesCited = citationCounts(space.citations);

/** For each choice, the ranks of the conjecture's premises. Those beyond the candidates stay. */
async function ranksByChoice(self: number): Promise<number[][]> {
  const conjecture = knownConjecture(space, self);
  const logits = Float32Array.from(scoresFor(self)).fill(-Infinity, self, self + 1);
  const best = top(logits, counts.at(-1)!, -Infinity);
  const scores = await model.score(
    best.map((at) => ({ conjecture: conjecture.text, premise: task.statements[at]!.text })),
  );
  // Every choice takes a head of the same list, so the model is asked once.
  const asked = { ...model, score: async () => scores };
  const before = ranksOf(logits, self, gold[self]!);
  const ranks: number[][] = [];
  for (const { candidates: count, weight } of choices) {
    const head = best.slice(0, count).map((at) => ({ at, logit: logits[at]!, share: 0 }));
    const { candidates } = await rerank({ space, conjecture }, head, { model: asked, weight });
    const order = candidates.map(({ at }) => at);
    ranks.push(gold[self]!.map((premise, i) => order.indexOf(premise) + 1 || before[i]!));
  }
  return ranks;
}

const answers: { premises: number[]; ranks: number[][] }[] = [];
for (const self of conjecturesOf(gold))
  answers.push({ premises: gold[self]!, ranks: await ranksByChoice(self) });
await model.release();

console.log(`${answers.length} conjectures\n`);
console.log(
  '| Candidates | Weight | MAP | Gain, with a paired interval | Recall@10 | Never cited: MAP |',
);
console.log('| --- | --- | --- | --- | --- | --- |');
choices.forEach(({ candidates, weight }, choice) => {
  const units = answers.map(({ premises, ranks }) => {
    const { map, recallAt10 } = rankingMetrics(ranks[choice]!);
    const uncited = ranks[choice]!.filter((_, i) => timesCited[premises[i]!] === 0);
    const ofUncited = uncited.length > 0 ? [rankingMetrics(uncited).map, 1] : [0, 0];
    return [map, map - rankingMetrics(ranks[0]!).map, recallAt10, ...ofUncited];
  });
  const { map, gain, recall, neverCited } = bootstrap(units, (sums) => ({
    map: sums[0]! / units.length,
    gain: sums[1]! / units.length,
    recall: sums[2]! / units.length,
    neverCited: sums[3]! / sums[4]!,
  }));
  const figure = (value: number): string => value.toFixed(3);
  const interval = `${figure(gain.value)} (${figure(gain.low)} to ${figure(gain.high)})`;
  const cells = [figure(map.value), interval, figure(recall.value), figure(neverCited.value)];
  console.log(`| ${[candidates, weight, ...cells].join(' | ')} |`);
});
