import { resolve } from 'node:path';
import { sampleCorpus, type CorpusSource } from '@mathlens/corpus';
import { filesHiddenBy } from '@mathlens/corpus/folders';
import { macrosFrom } from '@mathlens/corpus/formats';
import type { StageSettings, TaskContext } from '../plan/task.ts';
import { stageFiles } from './files.ts';

/** The source as seen from this process, with the run's own output folder left out of it. */
async function located(source: CorpusSource, { base, out }: TaskContext): Promise<CorpusSource> {
  if ('dataset' in source) return source;
  const paths = source.paths.map((path) => resolve(base, path));
  const [first, ...others] = await filesHiddenBy(out, paths);
  if (first) {
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    console.error(
      `Skipped: ${first}${more}, because ${out} is the output folder. Keep your formulas outside it.`,
    );
  }
  return { ...source, paths, macros: macrosFrom(base, source.macros), except: [out] };
}

export async function run(
  { source, sampling }: StageSettings['sample'],
  context: TaskContext,
): Promise<void> {
  // What a data set's files hold besides formulas is no news to anyone.
  const onNotice = 'paths' in source ? (message: string) => console.error(message) : undefined;
  const sample = await sampleCorpus(await located(source, context), sampling, context.progress, {
    onNotice,
  });
  await stageFiles(context).sample.write(sample);
}
