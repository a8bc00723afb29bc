// Runs one task. Nx, Slurm and `runExperiment` all come through here.
import { extname } from 'node:path';
import { studySlug } from './plan/slugs.ts';
import type { StageContext, TaskContext, Work } from './plan/task.ts';

interface StageModule {
  run(settings: Work['settings'], context: StageContext, ...further: unknown[]): Promise<void>;
}

/** An installed package has JavaScript where a checkout has TypeScript. */
const moduleAt = (path: string): URL => new URL(path + extname(import.meta.url), import.meta.url);

/**
 * The modules that do a task's work. The `run` of the first is called, and is handed the others.
 * All that their `run` functions import is the task's source, and so decides when it reruns.
 */
export function modulesOf({ stage, settings }: Work): URL[] {
  if (stage === 'examine') {
    const studies = settings.studies.map(({ name }) => moduleAt(`studies/${studySlug(name)}`));
    return [moduleAt('stages/examine'), ...studies];
  }
  if (stage === 'sample' && 'testSet' in settings) return [moduleAt('stages/sample-test-set')];
  if (stage !== 'train') return [moduleAt(`stages/${stage}`)];
  if (settings.goal === 'vectors') return [moduleAt('stages/premises/embed-statements')];
  if (!('training' in settings)) return [moduleAt('stages/premises/train-method')];
  return [
    moduleAt(`stages/premises/train-${'encoder' in settings ? 'pair-classifier' : 'siamese'}`),
  ];
}

export async function runWork(work: Work, given: TaskContext): Promise<void> {
  const context: StageContext = {
    ...given,
    engine: work.engine,
    async restoreEmbeddings(settings, layer) {
      const embed: typeof import('./stages/embed.ts') = await import(moduleAt('stages/embed').href);
      await embed.restore(settings, layer, context);
    },
  };
  const [stage, ...further] = await Promise.all(modulesOf(work).map(({ href }) => import(href)));
  await (stage as StageModule).run(work.settings, context, ...further);
}
