import {
  evaluatePairs,
  evaluateRanking,
  exampleConjectures,
  topics,
  topicTask,
  type PairTask,
} from '@mathlens/premises';
import type { PremiseEvaluation, Transfer } from '@mathlens/report';
import { transferRun, transferSetting } from '../plan/slugs.ts';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { premiseFiles, type PremiseFiles } from './premises/premise-files.ts';

async function transfers(slug: string, task: PairTask, files: PremiseFiles): Promise<Transfer[]> {
  const { topics: topicOf } = await files.topics.read();
  const results: Transfer[] = [];
  for (const train of topics) {
    const { scores } = await files.scores(slug, transferRun(train)).read();
    const scored = topicTask(task, topicOf, { train }).test;
    for (const test of topics) {
      const part = topicTask(task, topicOf, { train, test });
      const ofTopic = scores.test.filter((_, row) => topicOf[scored[row]!.conjecture] === test);
      const { f1 } = evaluatePairs(part, { dev: scores.dev, test: ofTopic }).test;
      results.push({ train, test, trainRows: part.train.length, testRows: part.test.length, f1 });
    }
  }
  return results;
}

export async function run(
  { slug, settings, ...asked }: StageSettings['evaluate'],
  context: TaskContext,
): Promise<void> {
  const files = premiseFiles(context);
  const { statements } = await files.library.read();
  const taskOf = async (setting: string): Promise<PairTask> => ({
    statements,
    ...(await files.pairs(setting).read()),
  });
  const evaluation: PremiseEvaluation = { pairs: [] };
  for (const setting of asked.pairs === false ? [] : settings) {
    const { scores, curve, pretraining, encoder } = await files.scores(slug, setting).read();
    evaluation.encoder = encoder;
    const measured = evaluatePairs(await taskOf(setting), scores);
    evaluation.pairs.push({ setting, ...measured, curve, pretraining });
  }
  const task = await taskOf(settings[0]!);
  if (asked.ranking) {
    const { dev, test, encoder } = await files.ranks(slug).read();
    evaluation.encoder ??= encoder;
    evaluation.ranking = {
      dev: dev && evaluateRanking(task, dev),
      test: evaluateRanking(task, test),
    };
    evaluation.examples = exampleConjectures(statements, test);
  }
  if (asked.topics)
    evaluation.transfers = await transfers(slug, await taskOf(transferSetting), files);
  await files.evaluation(slug).write(evaluation);
}
