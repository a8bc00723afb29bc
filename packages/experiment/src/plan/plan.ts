import { basename, resolve } from 'node:path';
import { contentsList } from '@mathlens/core/own-files';
import { portableExperiment } from './portable.ts';
import { planPremises } from './premise-plan.ts';
import { planProbing } from './probing-plan.ts';
import type { Experiment } from '../schema/schema.ts';
import type { AggregateSettings } from '../stages/aggregate.ts';
import { outputs } from './outputs.ts';
import { studyFiles } from './studies.ts';
import type { Task } from './task.ts';
import { versionsOf } from './versions.ts';

/** The report's CSV files. A pattern such as *.csv would also cache the user's own and outdated ones. */
function tablesOf(tasks: Task[], experiment: Experiment): string[] {
  const names = tasks.flatMap((task) => {
    if (task.stage === 'probe') return ['best', 'layers', 'runs', 'formulas', 'comparisons'];
    if ('testSet' in task.settings) return ['transfer'];
    if (task.stage === 'tokenize') return ['epochs'];
    if (task.stage !== 'train') return [];
    const tables = { pairs: ['pairs', 'math-share'], ranking: ['ranking'], transfer: ['topics'] };
    return task.settings.goal === 'vectors' ? [] : tables[task.settings.goal];
  });
  const ofStudies = experiment.data ? studyFiles(experiment) : [];
  return [...new Set([...names.map((name) => `${name}.csv`), ...ofStudies])];
}

const needsEngine = ({ stage, settings }: Task): boolean =>
  ['embed', 'probe', 'examine', 'score'].includes(stage) ||
  'training' in settings ||
  (stage === 'train' && settings.goal === 'vectors');

/** An experiment's tasks, each after those that it depends on. `base` is the experiment's folder. */
export async function planExperiment(experiment: Experiment, base: string): Promise<Task[]> {
  const { title = basename(resolve(base)), description, engine } = experiment;
  const probing = await planProbing(experiment, base);
  const premises = planPremises(experiment, base);
  const tasks = [...probing.tasks, ...premises.tasks].map((task) =>
    needsEngine(task) ? { ...task, engine } : task,
  );
  const settings: AggregateSettings = {
    title,
    description,
    engine,
    versions: versionsOf(engine),
    experiment: portableExperiment({ ...experiment, title }, base),
    probing: probing.summary,
    premises: premises.summary,
  };
  return [
    ...tasks,
    {
      name: 'aggregate',
      stage: 'aggregate',
      description: 'Summarise over seeds, and choose the best layers on dev',
      settings,
      dependsOn: tasks.map(({ name }) => name),
      reads: '*.json',
      outputs: [outputs.results],
    },
    {
      name: 'report',
      stage: 'report',
      description: 'Write report.html, the figures and the tables',
      settings: {},
      dependsOn: ['aggregate'],
      reads: outputs.results,
      outputs: ['report.html', 'figures', 'tables', contentsList, ...tablesOf(tasks, experiment)],
    },
  ];
}
