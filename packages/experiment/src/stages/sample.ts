import { resolve } from 'node:path';
import { sampleCorpus } from '@mathlens/corpus';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

export async function run(
  { source, sampling }: StageSettings['sample'],
  context: TaskContext,
): Promise<void> {
  const located = (path: string): string => resolve(context.base, path);
  const found =
    'dataset' in source
      ? source
      : { paths: source.paths.map(located), macros: source.macros && located(source.macros) };
  await stageFiles(context).sample.write(await sampleCorpus(found, sampling, context.progress));
}
