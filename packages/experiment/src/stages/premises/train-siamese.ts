import { siameseModel, type SiameseModel } from '@mathlens/premises/neural';
import type { TaskContext } from '../../plan/task.ts';
import { trainNeural, type Job, type ModelBuilder } from './train-neural.ts';

export function run(job: Job & { model: SiameseModel }, context: TaskContext): Promise<void> {
  const build: ModelBuilder = async (tokens, { train }) => ({
    model: siameseModel(job.model, { tokens, train }, job.training, context),
  });
  return trainNeural(job, build, context);
}
