// Which studies of the table an experiment asks for, and the tasks that they take.
import type { Need, Study, StudyOption } from '../studies/study.ts';
import * as table from '../studies/table.ts';
import { controlsTask, studySlug } from './slugs.ts';
import type { StudyChoice } from './task.ts';

export type NamedStudy = Study & { name: string };

/** In the order of their names. */
export const studies: NamedStudy[] = Object.entries<Study>(table)
  .map(([name, study]) => ({ ...study, name }))
  .sort((a, b) => (a.name < b.name ? -1 : 1));

/** The key of an experiment under which the studies of a kind have their own keys. */
const groups = { control: 'extraControls', extraProbe: 'extraProbes' } as const;
export type StudyGroup = (typeof groups)[Study['kind']];

/** Each study's option, which an experiment holds at `experiment[group][key]`. */
export const studyOptions: (StudyOption & { group: StudyGroup; key: string })[] = studies.flatMap(
  ({ name, kind, option }) => (option ? [{ ...option, group: groups[kind], key: name }] : []),
);

export function isOn(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}

const valueOf = ({ kind, name }: NamedStudy, choice: StudyChoice): unknown =>
  choice[groups[kind]]?.[name];

export function chosenStudies(choice: StudyChoice): NamedStudy[] {
  return studies
    .filter((study) => (study.option ? isOn(valueOf(study, choice)) : choice.controls))
    .filter(({ name }) => !choice.notRun?.some((left) => left.name === name));
}

/** What one task of the stage `examine` does. */
export interface Examination {
  /** The task is `examine-MODEL_NAME`. */
  name: string;
  description: string;
  /** The studies whose `run` it calls, each with the value that it is given. */
  studies: { name: string; value?: unknown }[];
  needs: Need[];
  onTwin: boolean;
}

/** The tasks of one study. In a shared task, this is only the study's part. */
export function examinationsOf(study: NamedStudy, choice: StudyChoice): Examination[] {
  const { name, task } = study;
  if (!task) return [];
  const value = valueOf(study, choice);
  const common = { studies: [{ name, value }], needs: task.needs ?? [] };
  if ('shared' in task) return [{ ...common, name: controlsTask, description: '', onTwin: false }];
  const own = { ...common, description: task.description, onTwin: task.onTwin ?? false };
  if (study.kind === 'control' || !study.variants) {
    const one = { ...own, name: task.name ?? studySlug(name) };
    return task.alsoOnTwin ? [one, { ...one, onTwin: true }] : [one];
  }
  return study
    .variants(value)
    .map((variant) => ({ ...own, name: variant.name, studies: [{ name, value: variant.value }] }));
}

/** The tasks that each model's studies take, those on its twin included. */
export function examinations(choice: StudyChoice): Examination[] {
  const all = chosenStudies(choice).flatMap((study) => examinationsOf(study, choice));
  if (!choice.controls) return all;
  const shared = all.filter(({ name }) => name === controlsTask);
  const scoring: Examination = {
    name: controlsTask,
    description: 'Score each test formula, also under the quick controls,',
    studies: shared.flatMap((part) => part.studies),
    needs: [...new Set(shared.flatMap((part) => part.needs))],
    onTwin: false,
  };
  return [scoring, ...all.filter((one) => !shared.includes(one))];
}

export const anyNeeds = (tasks: readonly Examination[], need: Need): boolean =>
  tasks.some(({ needs }) => needs.includes(need));

/** The CSV files that the report writes for an experiment's studies. */
export function studyFiles(choice: StudyChoice): string[] {
  return [
    ...(choice.controls ? ['controls.csv', 'breakdowns.csv', 'selectivity.csv'] : []),
    ...chosenStudies(choice).flatMap((study) =>
      study.kind === 'extraProbe' ? [study.csv ?? 'extra-probes.csv'] : [],
    ),
  ];
}
