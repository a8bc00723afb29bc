import { join } from 'node:path';
import { openCheckpoint, type ModelInfo } from '@mathlens/encoder/model';
import { topicTask } from '@mathlens/premises/data';
import {
  pairClassifier,
  pairModelFormat,
  rankWithModel,
  readParameters,
  siameseModel,
  trainPairModel,
  writeParameters,
  type PairModel,
} from '@mathlens/premises/neural';
import {
  locatedModel,
  outputs,
  transferRun,
  type Goal,
  type NeuralModel,
  type TaskContext,
} from '../task.ts';
import { premiseFiles, type Pairs } from './premise-files.ts';

type Job = { slug: string } & NeuralModel & Goal;

async function modelOf(
  job: Job,
  { train }: Pairs,
  context: TaskContext,
): Promise<{ model: PairModel; size: number; encoder?: ModelInfo }> {
  const { tokens } = await premiseFiles(context).tokens.read();
  const size = tokens.length;
  if (job.model !== 'pair-classifier')
    return { size, model: siameseModel(job.model, { tokens, train }, job.training, context) };
  const checkpoint = await openCheckpoint(
    locatedModel(job.encoder, context.base),
    context.progress,
  );
  return {
    size,
    model: await pairClassifier(checkpoint, tokens, job.training, context),
    encoder: await checkpoint.info(),
  };
}

async function train(job: Job, run: string, pairs: Pairs, context: TaskContext): Promise<void> {
  const { model, encoder } = await modelOf(job, pairs, context);
  const { scores, curve, weights } = await trainPairModel(model, pairs, job.training, {
    engine: context.engine,
    threads: context.threads,
    onProgress: (share) => context.progress?.(`Training ${job.slug}, ${run}`, share, 1),
  });
  await writeParameters(join(context.out, outputs.weights(job.slug, run)), pairModelFormat, {
    values: weights,
    shapes: model.loss.shapes,
    about: { model: job.model, training: job.training, encoder, vocabularies: model.vocabularies },
  });
  await premiseFiles(context).scores(job.slug, run).write({ scores, curve, encoder });
}

export async function trainNeural(job: Job, context: TaskContext): Promise<void> {
  const files = premiseFiles(context);
  if (job.goal === 'pairs') {
    for (const setting of job.settings)
      await train(job, setting, await files.pairs(setting).read(), context);
    return;
  }
  const pairs = await files.pairs(job.setting).read();
  if (job.goal === 'transfer') {
    const { topics } = await files.topics.read();
    return train(
      job,
      transferRun(job.topic),
      topicTask(pairs, topics, { train: job.topic }),
      context,
    );
  }
  const { model, size } = await modelOf(job, pairs, context);
  const { values } = await readParameters(
    join(context.out, outputs.weights(job.slug, job.setting)),
    pairModelFormat,
  );
  await files.ranks(job.slug).write({
    test: await rankWithModel(model, values, { pairs: pairs.test, size }, context.progress),
  });
}
