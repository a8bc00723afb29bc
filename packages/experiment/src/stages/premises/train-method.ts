import {
  rankPremises,
  scorePairs,
  scoreSettings,
  topicTask,
  type PairTask,
} from '@mathlens/premises';
import { settingOf } from '@mathlens/premises/names';
import { transferRun } from '../../plan/slugs.ts';
import type { Goal, MethodModel, TaskContext } from '../../plan/task.ts';
import { premiseFiles } from './premise-files.ts';
import { readVectors } from './statement-vectors.ts';

export async function run(
  job: { slug: string } & MethodModel & Goal,
  context: TaskContext,
): Promise<void> {
  const [{ slug, model }, { progress, threads }] = [job, context];
  const files = premiseFiles(context);
  const { statements, ordered, references, macros } = await files.library.read();
  const { embeddings, info: encoder } = job.encoder ? await readVectors(context.out, slug) : {};
  const taskOf = async (setting: string): Promise<PairTask> => ({
    ...{ statements, references, macros, embeddings },
    ordered: job.order ?? ordered,
    negatives: settingOf(setting).negatives,
    ...(await files.pairs(setting).read()),
  });
  if (job.goal === 'pairs') {
    const all = scoreSettings(model, await Promise.all(job.settings.map(taskOf)), progress, {
      threads,
    });
    for (const [at, scores] of all.entries())
      await files.scores(slug, job.settings[at]!).write({ scores, encoder });
  } else if (job.goal === 'ranking') {
    const ranks = rankPremises(model, await taskOf(job.setting), progress, { threads });
    await files.ranks(slug).write({ ...ranks, encoder });
  } else {
    const { topics } = await files.topics.read();
    const task = topicTask(await taskOf(job.setting), topics, { train: job.topic });
    await files
      .scores(slug, transferRun(job.topic))
      .write({ scores: scorePairs(model, task, progress, { threads }) });
  }
}
