import { resolve } from 'node:path';
import { sampleCorpus, type CorpusSource, type ReadOptions } from '@mathlens/corpus';
import { filesHiddenBy } from '@mathlens/corpus/folders';
import { macrosFrom } from '@mathlens/corpus/formats';
import type { StageSettings, TaskContext, TestSetSample } from '../plan/task.ts';
import { stageFiles } from './files.ts';

/** The source as seen from this process, with the run's own output folder left out of it. */
export async function located(
  source: CorpusSource,
  { base, out }: TaskContext,
): Promise<CorpusSource> {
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

/** What a data set's files hold besides formulas is no news to anyone. */
export const noticesOf = (source: CorpusSource): Pick<ReadOptions, 'onNotice'> =>
  'paths' in source ? { onNotice: (message) => console.error(message) } : {};

export async function run(
  { source, sampling }: Exclude<StageSettings['sample'], TestSetSample>,
  context: TaskContext,
): Promise<void> {
  const corpus = await located(source, context);
  const sample = await sampleCorpus(corpus, sampling, context.progress, noticesOf(source));
  await stageFiles(context).sample.write(sample);
}
