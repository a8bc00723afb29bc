import {
  rankPremises,
  scorePairs,
  scoreSettings,
  topicTask,
  type Method,
  type PairTask,
} from '@mathlens/premises';
import { settingOf } from '@mathlens/premises/names';
import { transferRun } from '../plan/slugs.ts';
import type { Goal, TaskContext } from '../plan/task.ts';
import { premiseFiles } from './premise-files.ts';

export async function run(
  job: { slug: string; model: Method } & Goal,
  context: TaskContext,
): Promise<void> {
  const [{ slug, model }, { progress }] = [job, context];
  const files = premiseFiles(context);
  const { statements } = await files.library.read();
  const taskOf = async (setting: string): Promise<PairTask> => ({
    statements,
    negatives: settingOf(setting).negatives,
    ...(await files.pairs(setting).read()),
  });
  if (job.goal === 'pairs') {
    const all = scoreSettings(model, await Promise.all(job.settings.map(taskOf)), progress);
    for (const [at, scores] of all.entries())
      await files.scores(slug, job.settings[at]!).write({ scores });
  } else if (job.goal === 'ranking') {
    await files.ranks(slug).write(rankPremises(model, await taskOf(job.setting), progress));
  } else {
    const { topics } = await files.topics.read();
    const task = topicTask(await taskOf(job.setting), topics, { train: job.topic });
    await files
      .scores(slug, transferRun(job.topic))
      .write({ scores: scorePairs(model, task, progress) });
  }
}
