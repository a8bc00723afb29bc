// Runs studies on a model's best layer. They are handed in, because importing their table would put
// every study into the cache key of each one's tasks.
import type { Tally } from '@mathlens/probe';
import { controlsTask } from '../plan/slugs.ts';
import type { StageContext, StageSettings } from '../plan/task.ts';
import type { Subject } from '../studies/study.ts';
import { stageFiles, type SharedFinding } from './files.ts';
import { openSubject } from './subject.ts';

interface StudyModule {
  run(subject: Subject, value: unknown): Promise<object>;
}

/** `modules` are those of `settings.studies`, in that order. */
export async function run(
  settings: StageSettings['examine'],
  context: StageContext,
  ...modules: StudyModule[]
): Promise<void> {
  const subject = await openSubject(settings, context);
  const file = stageFiles(context).finding(settings.model.slug, settings.name);
  if (settings.name !== controlsTask)
    return file.write(await modules[0]!.run(subject, settings.studies[0]!.value));

  const tallies: SharedFinding = { tally: await subject.score() };
  for (const [at, { name, value }] of settings.studies.entries()) {
    const found = (await modules[at]!.run(subject, value)) as { tally: Tally };
    tallies[name] = found.tally;
  }
  await file.write(tallies);
}
