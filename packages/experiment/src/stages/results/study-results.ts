// Gathers what the studies found, with the words and rows that the report shows for them.
import type { TokenTree } from '@mathlens/corpus';
import type { Tally } from '@mathlens/probe/scores';
import type { ControlTally } from '@mathlens/report/aggregation';
import type { ModelResult, ProbingResults, StudyView } from '@mathlens/report/results';
import { controlsTask, twinSlug } from '../../plan/slugs.ts';
import {
  chosenStudies,
  examinationsOf,
  studies,
  type Examination,
  type NamedStudy,
} from '../../plan/studies.ts';
import type { StudyChoice } from '../../plan/task.ts';
import type { SharedFinding, StageFiles } from '../files.ts';

const inReportOrder = (some: NamedStudy[]): NamedStudy[] =>
  some.toSorted((a, b) => a.order - b.order);

/** A model whose tasks are done. One whose weights are random already has no twin. */
interface Examined {
  slug: string;
  twin?: true;
  /** For a step of a training run, whose twin is the run's. */
  runSlug?: string;
}

type Found = Pick<ControlTally, 'tally' | 'run'>;

/** What a control found on the twin, whose own tally is among the `earlier` controls. */
async function onTwin(
  slug: string,
  { name }: Examination,
  earlier: ControlTally[],
  files: StageFiles,
): Promise<ControlTally['untrained']> {
  const { layer, tally: own } = earlier.find((control) => control.name === 'untrained')!;
  return { layer: layer!, own, ...(await files.finding<Found>(slug, name).read()) };
}

/** The model's own tally at its best layer, and that of each control. */
export async function talliesOf(
  { slug, twin, runSlug = slug }: Examined,
  test: readonly TokenTree[],
  choice: StudyChoice,
  files: StageFiles,
): Promise<{ layer: number; tally: Tally; against: ControlTally[] }> {
  const shared = await files.finding<SharedFinding>(slug, controlsTask).read();
  const against: ControlTally[] = [];
  for (const study of inReportOrder(chosenStudies(choice))) {
    if (study.kind !== 'control') continue;
    const { name } = study;
    if (study.baseline) {
      against.push({ name, tally: await study.baseline(test, shared.tally) });
      continue;
    }
    const [task, ofTwin] = examinationsOf(study, choice) as [Examination, Examination?];
    if (task.onTwin && !twin) continue;
    const examined = task.onTwin ? twinSlug(runSlug) : slug;
    const layer = study.layer ?? (await files.best(examined).read()).layer;
    const found =
      task.name === controlsTask
        ? { tally: shared[name]! }
        : await files.finding<Found>(examined, task.name).read();
    const untrained = ofTwin && twin && (await onTwin(twinSlug(runSlug), ofTwin, against, files));
    against.push({ name, layer, ...found, untrained });
  }
  return { layer: (await files.best(slug).read()).layer, tally: shared.tally, against };
}

/** What each extra probe's `run` returned. One with variants has a list, which is empty if it is off. */
export async function extraProbesOf(
  { slug, twin, runSlug = slug }: Examined,
  choice: StudyChoice,
  files: StageFiles,
): Promise<ModelResult['extraProbes']> {
  const chosen = chosenStudies(choice).filter(({ kind }) => kind === 'extraProbe');
  if (chosen.length === 0) return undefined;
  const found: Record<string, unknown> = { layer: (await files.best(slug).read()).layer };
  for (const study of studies) {
    if (study.kind !== 'extraProbe') continue;
    const tasks = chosen.includes(study) ? examinationsOf(study, choice) : [];
    const findings = await Promise.all(
      tasks
        .filter(({ onTwin }) => !onTwin || twin)
        .map(({ name, onTwin }) => files.finding(onTwin ? twinSlug(runSlug) : slug, name).read()),
    );
    found[study.name] = study.variants ? findings : findings[0];
  }
  return found as ModelResult['extraProbes'];
}

/** What the report shows of each study for one model. */
export function viewsOf(result: ModelResult, choice: StudyChoice): StudyView[] {
  const { model, controls, extraProbes } = result;
  return inReportOrder(chosenStudies(choice)).flatMap((study): StudyView[] => {
    const { name } = study;
    if (study.kind === 'control') {
      const control = controls?.against.find((one) => one.name === name);
      return control && study.show ? [{ name, ...study.show(control, model.name) }] : [];
    }
    const found = extraProbes?.[name];
    if (!found) return [];
    if (!study.csv) return [{ name, ...study.show(found, model.name) }];
    const { table, ...rest } = study.show(found, model.name);
    return [{ name, ...rest, table: table && { ...table, csv: study.csv } }];
  });
}

/** The words that all models share. */
export function wordsOf(
  sample: ProbingResults['sample'],
  choice: StudyChoice,
): Required<Pick<ProbingResults, 'studies' | 'extraProbeColumns'>> {
  // Also the columns of studies that are off, so that extra-probes.csv has one header in all runs.
  const columns = inReportOrder(studies).flatMap((study) =>
    study.kind === 'extraProbe' ? Object.entries(study.columns ?? {}) : [],
  );
  return {
    studies: inReportOrder(chosenStudies(choice)).map(({ name, kind, words }) => ({
      name,
      kind,
      ...words?.(sample),
    })),
    extraProbeColumns: Object.fromEntries(columns),
  };
}
