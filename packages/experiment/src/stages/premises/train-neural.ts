import { join } from 'node:path';
import type { ModelInfo } from '@mathlens/encoder/model';
import type { StatementToken } from '@mathlens/premises';
import { topicTask } from '@mathlens/premises/data';
import {
  pairModelFormat,
  rankWithModel,
  readParameters,
  trainPairModel,
  writePairModel,
  type PairModel,
} from '@mathlens/premises/neural';
import { outputs } from '../../plan/outputs.ts';
import { transferRun } from '../../plan/slugs.ts';
import type { Goal, NeuralModel, TaskContext } from '../../plan/task.ts';
import { premiseFiles, type Pairs } from './premise-files.ts';

export type Job = { slug: string } & NeuralModel & Goal;

/** Builds the untrained model over a library's tokens. */
export type ModelBuilder = (
  tokens: StatementToken[][],
  pairs: Pairs,
) => Promise<{ model: PairModel; encoder?: ModelInfo }>;

async function train(
  job: Job,
  run: string,
  pairs: Pairs,
  { model, encoder }: Awaited<ReturnType<ModelBuilder>>,
  context: TaskContext,
): Promise<void> {
  const trained = await trainPairModel(model, pairs, job.training, {
    engine: context.engine,
    threads: context.threads,
    onProgress: (share) => context.progress?.(`Training ${job.slug}, ${run}`, share, 1),
  });
  const finished = { kind: job.model, training: job.training, encoder, model, trained };
  await writePairModel(join(context.out, outputs.weights(job.slug, run)), {
    ...finished,
    dev: pairs.dev,
  });
  const { scores, curve, pretraining } = trained;
  await premiseFiles(context).scores(job.slug, run).write({ scores, curve, pretraining, encoder });
}

export async function trainNeural(
  job: Job,
  build: ModelBuilder,
  context: TaskContext,
): Promise<void> {
  const files = premiseFiles(context);
  const { tokens } = await files.tokens.read();
  const trainOn = async (run: string, pairs: Pairs): Promise<void> =>
    train(job, run, pairs, await build(tokens, pairs), context);
  if (job.goal === 'pairs') {
    for (const setting of job.settings) await trainOn(setting, await files.pairs(setting).read());
    return;
  }
  const pairs = await files.pairs(job.setting).read();
  if (job.goal === 'transfer') {
    const { topics } = await files.topics.read();
    return trainOn(transferRun(job.topic), topicTask(pairs, topics, { train: job.topic }));
  }
  const { model } = await build(tokens, pairs);
  const { values } = await readParameters(
    join(context.out, outputs.weights(job.slug, job.setting)),
    pairModelFormat,
  );
  const candidates = { pairs: pairs.test, size: tokens.length };
  await files.ranks(job.slug).write({
    test: await rankWithModel(model, values, candidates, context.progress),
  });
}
