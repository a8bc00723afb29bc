import { openCheckpoint } from '@mathlens/encoder/model';
import { pairClassifier } from '@mathlens/premises/neural';
import { locatedModel } from '../../plan/model-location.ts';
import type { TaskContext } from '../../plan/task.ts';
import { trainNeural, type Job, type ModelBuilder } from './train-neural.ts';

export function run(job: Job & { model: 'pair-classifier' }, context: TaskContext): Promise<void> {
  const build: ModelBuilder = async (tokens) => {
    const source = locatedModel(job.encoder, context.base);
    const checkpoint = await openCheckpoint(source, context.progress);
    return {
      model: await pairClassifier(checkpoint, tokens, job.training, context),
      encoder: await checkpoint.info(),
    };
  };
  return trainNeural(job, build, context);
}
